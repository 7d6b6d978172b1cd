package dev.belfry.engine.querying.source.files.format;

import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.text.Line;
import dev.belfry.engine.querying.source.files.text.Lines;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** {@code key=value key="a value" flag}. A line starts with a pair, and has no more flags than pairs. */
final class LogfmtLayout implements Layout {
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:[\\\\\"nrt]|u\\p{XDigit}{4})");

    private record Cell(String name, @Nullable String value) {}

    private final RowSink row;

    LogfmtLayout(RowSink row) {
        this.row = row;
    }

    @Override
    public Outcome read(Line line, Lines rest) throws BadFile {
        List<Cell> cells = cells(line.text().strip());
        int flags = 0;
        for (Cell cell : cells) {
            flags += cell.value() == null ? 1 : 0;
        }
        if (cells.isEmpty() || cells.get(0).value() == null || flags * 2 > cells.size()) {
            return Outcome.isNot("logfmt", line);
        }
        for (Cell cell : cells) {
            String value = Objects.requireNonNullElse(cell.value(), "true");
            row.set(row.column(cell.name(), Holds.SCALARS), value.isEmpty() ? null : value);
        }
        return Outcome.ROW;
    }

    /** Empty if any part of the line is not a pair or a flag. */
    private static List<Cell> cells(String line) {
        List<Cell> cells = new ArrayList<>();
        for (int at = 0; at < line.length(); at++) {
            char first = line.charAt(at);
            if (first <= ' ') {
                continue;
            }
            int start = at;
            at = endOfKey(line, at);
            String key = line.substring(start, at);
            String value = null;
            if (line.startsWith("=\"", at)) {
                start = at + 2;
                at = closingQuote(line, start);
                if (at >= line.length()) {
                    return List.of();
                }
                value = unescaped(line.substring(start, at++));
            } else if (line.startsWith("=", at)) {
                start = ++at;
                while (at < line.length() && line.charAt(at) > ' ') {
                    at++;
                }
                value = line.substring(start, at);
            }
            if (!(Character.isLetter(first) || first == '_' || first == '@')
                    || (at < line.length() && line.charAt(at) > ' ')) {
                return List.of();
            }
            cells.add(new Cell(key, value));
        }
        return cells;
    }

    private static int endOfKey(String line, int from) {
        int at = from;
        for (char c; at < line.length() && (c = line.charAt(at)) > ' ' && c != '=' && c != '"' && c != ','; ) {
            at++;
        }
        return at;
    }

    private static int closingQuote(String line, int from) {
        int at = from;
        for (char c; at < line.length() && (c = line.charAt(at)) != '"'; ) {
            at += c == '\\' ? 2 : 1;
        }
        return at;
    }

    /** Any other backslash is text, as in a Windows path. */
    private static String unescaped(String quoted) {
        return quoted.indexOf('\\') < 0
                ? quoted
                : ESCAPE.matcher(quoted)
                        .replaceAll(escape -> Matcher.quoteReplacement(StringEscapeUtils.unescapeJava(escape.group())));
    }
}
