package dev.belfry.rules.yaml;

import dev.belfry.rules.yaml.Node.Entry;
import dev.belfry.rules.yaml.Node.Mapping;
import dev.belfry.rules.yaml.Node.Scalar;
import dev.belfry.rules.yaml.Node.Sequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;

/** One YAML file as a tree of text. Its messages never quote a value, which may be a secret. */
public final class Document {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_NODES = 1_000_000;
    private static final int MAX_LINES = 1_000_000;
    private static final int MAX_LINE = 1_000_000;

    private static final Pattern LINE_COMMENT = Pattern.compile("(--|(?<!:)//).*+");

    private record Anchored(Node node, int size) {}

    private final String file;
    private final List<String> lines;
    private final ReadContext context;
    private final Parser parser;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private final @Nullable Node root;
    private int nodes;
    private int lastLine;

    /** Mistakes go to the reading. */
    public Document(String file, String text, ReadContext context) {
        this.file = file;
        this.lines = text.lines().limit(MAX_LINES + 1).toList();
        this.context = context;
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        this.parser = new ParserImpl(new StreamReader(text), options);
        this.root = context.attempt(Place.startOf(file), this::parse);
    }

    /** Null if the text is not YAML. A file that holds nothing is an empty map. */
    public @Nullable Node root() {
        return root;
    }

    /** The lines on which a map was written. */
    public String textOf(Mapping mapping) {
        int last = Math.min(lines.size(), Math.max(mapping.at().line(), mapping.lastLine()));
        return String.join("\n", lines.subList(mapping.at().line() - 1, last))
                .stripTrailing()
                .stripIndent();
    }

    private void requireReadableSize() {
        if (lines.size() > MAX_LINES) {
            throw context.fail(Place.startOf(file), "the file has more than 1,000,000 lines; split it");
        }
        for (int i = 0; i < lines.size(); i++) {
            // The scanner's time grows with the square of a value's length.
            if (lines.get(i).length() > MAX_LINE) {
                throw context.fail(
                        new Place(file, i + 1, 1), "the line is longer than 1,000,000 characters; break it up");
            }
        }
    }

    private Node parse() {
        requireReadableSize();
        try {
            return onlyDocument();
        } catch (MarkedYAMLException e) {
            Place at = place(e.getProblemMark());
            Place start = e.getContextMark() == null ? at : place(e.getContextMark());
            throw context.fail(SyntaxErrors.explain(e.getProblem(), at, start, this::line));
        } catch (ReaderException e) {
            throw context.fail(
                    placeOf(e.getCodePoint()),
                    "the character U+%04X is not allowed in YAML; remove it".formatted(e.getCodePoint()));
        } catch (YAMLException e) {
            throw context.fail(new Place(file, Math.max(1, lastLine), 1), "this is not valid YAML");
        }
    }

    private Node onlyDocument() {
        Node found = null;
        parser.getEvent();
        while (!parser.checkEvent(Event.ID.StreamEnd)) {
            Place start = place(parser.getEvent().getStartMark());
            Node node = node(0);
            parser.getEvent();
            if (!(node instanceof Scalar scalar && scalar.isMissing())) {
                if (found != null) {
                    throw context.fail(start, "a second document starts here; remove the \"---\", or use another file");
                }
                found = node;
            }
        }
        return found == null ? new Mapping(Place.startOf(file), List.of(), 1) : found;
    }

    private Node node(int depth) {
        NodeEvent event = (NodeEvent) parser.getEvent();
        Place at = place(event.getStartMark());
        if (depth > MAX_DEPTH) {
            throw context.fail(at, "lists and maps nest more than " + MAX_DEPTH + " deep");
        }
        if (event instanceof AliasEvent) {
            return aliased(event.getAnchor(), at);
        }
        int before = nodes;
        count(1, at);
        String tag = event instanceof ScalarEvent scalar ? scalar.getTag() : ((CollectionStartEvent) event).getTag();
        if (tag != null && !tag.equals("tag:yaml.org,2002:str")) {
            throw context.fail(at, SyntaxErrors.quoteBecauseOf('!'));
        }
        Node node = event instanceof ScalarEvent scalar
                ? scalar(scalar, at, depth)
                : event.is(Event.ID.SequenceStart) ? sequence(at, depth) : mapping(at, depth);
        if (event.getAnchor() != null) {
            anchors.put(event.getAnchor(), new Anchored(node, nodes - before));
        }
        return node;
    }

    private Node aliased(String anchor, Place at) {
        Anchored anchored = anchors.get(anchor);
        if (anchored == null) {
            throw context.fail(at, SyntaxErrors.quoteBecauseOf('*'));
        }
        count(anchored.size(), at);
        lastLine = at.line();
        return anchored.node();
    }

    private void count(int more, Place at) {
        nodes += more;
        if (nodes > MAX_NODES) {
            throw context.fail(
                    at, "the file holds more than 1,000,000 values, counting each use of an alias; split it");
        }
    }

    private Scalar scalar(ScalarEvent event, Place at, int depth) {
        if (event.getValue().length() > MAX_LINE) {
            throw context.fail(at, "this value is longer than 1,000,000 characters; shorten it");
        }
        Mark end = event.getEndMark();
        lastLine = end.getLine() + (end.getColumn() == 0 ? 0 : 1);
        Scalar scalar = new Scalar(at, unfolded(event), event.isPlain());
        if (scalar.isMissing() && depth > 0 && SyntaxErrors.isCutOffByHash(line(at), at)) {
            throw context.fail(at, SyntaxErrors.HASH);
        }
        if (event.isPlain() && event.getValue().indexOf('\u00A0') >= 0) {
            SyntaxErrors.noBreakSpace(event.getValue(), at).ifPresent(problem -> {
                throw context.fail(problem);
            });
        }
        return scalar;
    }

    /** YAML joins a value's lines with spaces, which would make the code after a line comment a part of it. */
    private String unfolded(ScalarEvent event) {
        Mark start = event.getStartMark();
        int last = Math.min(lines.size(), event.getEndMark().getLine());
        if (start.getLine() >= last) {
            return event.getValue();
        }
        StringBuilder value = new StringBuilder(event.getValue());
        int from = 0;
        for (int i = start.getLine(); i < last; i++) {
            Matcher comment = LINE_COMMENT.matcher(lines.get(i).stripTrailing());
            int found = comment.find() ? value.indexOf(comment.group(), from) : -1;
            if (found >= 0) {
                from = found + comment.group().length();
                if (from < value.length() && value.charAt(from) == ' ') {
                    value.setCharAt(from, '\n');
                }
            }
        }
        return value.toString();
    }

    private Sequence sequence(Place at, int depth) {
        List<Node> items = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            items.add(node(depth + 1));
        }
        parser.getEvent();
        return new Sequence(at, items);
    }

    private Mapping mapping(Place at, int depth) {
        Map<String, Entry> entries = new LinkedHashMap<>();
        List<Node> merged = new ArrayList<>(0);
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            Node key = node(depth + 1);
            Node value = node(depth + 1);
            if (!(key instanceof Scalar name)) {
                throw context.fail(key.at(), "a key must be plain text; if this is a value, put quotes around it");
            }
            if (name.plain() && name.text().equals("<<")) {
                merged.addAll(value.asList());
                continue;
            }
            Entry first = entries.putIfAbsent(name.text().toLowerCase(Locale.ROOT), new Entry(name, value));
            if (first != null) {
                context.error(
                        name.at(),
                        "\"" + name.text() + "\" is already set on line "
                                + first.key().at().line() + "; keep one of the two");
            }
        }
        parser.getEvent();
        merged.forEach(other -> merge(other, entries));
        return new Mapping(at, List.copyOf(entries.values()), lastLine);
    }

    private void merge(Node other, Map<String, Entry> entries) {
        if (!(other instanceof Mapping mapping)) {
            throw context.fail(other.at(), "\"<<\" takes a map or the alias of one");
        }
        mapping.entries()
                .forEach(entry -> entries.putIfAbsent(entry.key().text().toLowerCase(Locale.ROOT), entry));
    }

    private Place place(Mark mark) {
        return new Place(file, Math.min(mark.getLine() + 1, Math.max(1, lines.size())), mark.getColumn() + 1);
    }

    private Place placeOf(int codePoint) {
        for (int i = 0; i < lines.size(); i++) {
            int column = lines.get(i).indexOf(codePoint);
            if (column >= 0) {
                return new Place(file, i + 1, column + 1);
            }
        }
        return Place.startOf(file);
    }

    private String line(Place at) {
        return at.line() <= lines.size() ? lines.get(at.line() - 1) : "";
    }
}
