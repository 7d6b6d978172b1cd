package dev.belfry.rules.read.template;

import dev.belfry.rules.criteria.JavaPredicate;
import dev.belfry.rules.criteria.SqlPredicate;
import dev.belfry.rules.criteria.What;
import dev.belfry.rules.read.rule.WordingReader;
import dev.belfry.rules.read.which.Scope;
import dev.belfry.rules.read.which.WhichReader;
import dev.belfry.rules.text.Variables;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.Node.Entry;
import dev.belfry.rules.yaml.Node.Mapping;
import dev.belfry.rules.yaml.Node.Scalar;
import dev.belfry.rules.yaml.Node.Sequence;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts params into a template. One that is a whole value replaces that value, whatever it is. Within SQL or Java it
 * stays a variable, since only the source knows how to quote it, unless it is written {@code ${name:sql}}.
 */
final class Params {

    private static final List<Field<?>> CODE = List.of(
            WhichReader.QUERY,
            WhichReader.TIME,
            WhichReader.WHERE,
            WhichReader.BY,
            What.MEASURE,
            SqlPredicate.SQL,
            JavaPredicate.JAVA,
            WordingReader.SHOW);
    private static final Pattern QUOTED_VARIABLE = Pattern.compile("(['\"])(" + Variables.PATTERN + ")\\1");
    private static final Pattern NAME_PART = Pattern.compile("(?:\"[^\"]*+\"|[^.\"]++)++");

    private final Map<String, Node> values;
    private final @Nullable Place reportAt;
    private final ReadContext context;
    private final Map<String, Scope.Param> inCode = new LinkedHashMap<>();

    /** @param reportAt where the template's mistakes are reported; null for its own lines */
    Params(Map<String, Node> values, @Nullable Place reportAt, ReadContext context) {
        this.values = values;
        this.reportAt = reportAt;
        this.context = context;
    }

    Overlay.Filled fill(Mapping body) {
        return new Overlay.Filled(mapping(body, false), inCode);
    }

    private Node node(Node node, boolean code) {
        if (node instanceof Mapping mapping) {
            return mapping(mapping, code);
        }
        if (node instanceof Scalar scalar) {
            return Variables.only(scalar.text().strip())
                    .map(this::valueOf)
                    .orElseGet(() -> new Scalar(
                            place(node),
                            Variables.replace(
                                    code ? withListsUnquoted(scalar.text()) : scalar.text(), use -> text(use, code)),
                            scalar.plain()));
        }
        return new Sequence(
                place(node),
                node.asList().stream()
                        .map(item -> node(item, code))
                        .filter(item -> !isLeftOut(item))
                        .flatMap(item -> item.asList().stream())
                        .toList());
    }

    /** In {@code in ('${jobs}')} the quotes are meant for each item, not for all of them together. */
    private String withListsUnquoted(String code) {
        return QUOTED_VARIABLE.matcher(code).replaceAll(quoted -> {
            boolean isList = valueOf(Variables.in(quoted.group()).get(0)) instanceof Sequence;
            return Matcher.quoteReplacement(quoted.group(isList ? 2 : 0));
        });
    }

    private Mapping mapping(Mapping mapping, boolean code) {
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : mapping.entries()) {
            boolean isText = entry.is(WordingReader.LABELS.name());
            Node value = isText && entry.value() instanceof Mapping labels
                    ? labels.with(labels.entries().stream()
                            .map(label -> new Entry(label.key(), node(label.value(), false)))
                            .toList())
                    : node(entry.value(), code || CODE.stream().anyMatch(field -> entry.is(field.name())));
            if (!isLeftOut(value)) {
                entries.add(new Entry(new Scalar(place(entry.key()), entry.key().text(), true), value));
            }
        }
        return new Mapping(place(mapping), entries, mapping.lastLine());
    }

    /** A param that is "" leaves its key out. */
    private boolean isLeftOut(Node filled) {
        return filled instanceof Scalar scalar && scalar.text().isEmpty() && values.containsValue(filled);
    }

    private String text(Variables.Use use, boolean code) {
        Node value = valueOf(use);
        if (value == null) {
            return use.typed();
        }
        List<Scalar> items = ReadContext.need(Types.RAW.list().read(value, context));
        if (!code) {
            return items.stream().map(Scalar::text).collect(Collectors.joining(", "));
        }
        if (items.isEmpty()) {
            throw context.fail(value.at(), use.name() + " needs at least one item");
        }
        return items.stream()
                .map(item -> item.isNull() ? nullItem(use, item) : code(use, item.text(), item.plain()))
                .collect(Collectors.joining(", "));
    }

    private String nullItem(Variables.Use use, Scalar item) {
        if (use.hasForm("identifier")) {
            throw context.fail(
                    item.at(), use.name() + " lists names, so it cannot hold null; put quotes around a name");
        }
        return variable(new Variables.Use(use.typed(), use.name(), null), null, true);
    }

    private String code(Variables.Use use, String item, boolean plain) {
        if (use.hasForm("sql")) {
            // The line break ends a trailing comment.
            return item.contains("--") || item.contains("#") || item.contains("//") ? item + "\n" : item;
        }
        return use.hasForm("identifier")
                ? NAME_PART
                        .matcher(item)
                        .replaceAll(part -> Matcher.quoteReplacement(variable(use, part.group(), plain)))
                : variable(use, item, plain);
    }

    /** A name of its own, so that it cannot clash with a for_each column. */
    private String variable(Variables.Use use, @Nullable String text, boolean plain) {
        if (text != null && use.hasForm("number") && Variables.in(text).isEmpty()) {
            Node typed = Objects.requireNonNull(valueOf(use));
            ReadContext.need(Types.NUMBER.read(new Scalar(typed.at(), text, false), context));
        }
        String name = Scope.numbered(use.name(), inCode.size() + 1);
        inCode.put(name, new Scope.Param(text, plain));
        return "${" + name + (use.form() == null ? "" : ":" + use.form()) + "}";
    }

    private @Nullable Node valueOf(Variables.Use use) {
        return values.get(use.name().toLowerCase(Locale.ROOT));
    }

    private Place place(Node node) {
        return reportAt == null ? node.at() : reportAt;
    }
}
