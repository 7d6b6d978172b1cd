package dev.belfry.engine.querying.source.files.format;

import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** {@code key=value key="a value" flag}. A line starts with a pair, and has no more flags than pairs. */
final class LogfmtLayout implements Layout {
    private static final Pattern FIELD = Pattern.compile(
            "(?s)\\s*+([\\p{L}_@][^\\s=\",]*+)(?:=(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|(?!\")(\\S*+)))?(?:\\s++|\\z)");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:[\\\\\"nrt]|u\\p{XDigit}{4})");

    private record Cell(String name, @Nullable String value) {}

    private final Matcher field = FIELD.matcher("");
    private final Row row;

    LogfmtLayout(Row row) {
        this.row = row;
    }

    @Override
    public Outcome read(Line line, Lines rest) throws BadFile {
        List<Cell> cells = new ArrayList<>();
        int flags = 0;
        int end = 0;
        field.reset(line.text());
        while (end < line.text().length()
                && field.region(end, line.text().length()).lookingAt()) {
            String value = field.group(2) == null ? field.group(3) : unescaped(field.group(2));
            if (value == null && cells.isEmpty()) {
                break;
            }
            flags += value == null ? 1 : 0;
            cells.add(new Cell(field.group(1), value));
            end = field.end();
        }
        if (cells.isEmpty() || end < line.text().length() || flags * 2 > cells.size()) {
            return Outcome.isNot("logfmt", line);
        }
        for (Cell cell : cells) {
            String value = Objects.requireNonNullElse(cell.value(), "true");
            row.set(row.column(cell.name(), Holds.SCALARS), value.isEmpty() ? null : value);
        }
        return Outcome.ROW;
    }

    /** Any other backslash is text, as in a Windows path. */
    private static String unescaped(String quoted) {
        return quoted.indexOf('\\') < 0
                ? quoted
                : ESCAPE.matcher(quoted)
                        .replaceAll(escape -> Matcher.quoteReplacement(StringEscapeUtils.unescapeJava(escape.group())));
    }
}
