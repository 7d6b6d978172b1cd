package dev.belfry.engine.interfaces.cli.frame;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Aligned columns. A column of numbers is set to the right, and one without any value is left out. */
public final class AlignedTable {
    /** A longer cell pushes its own row to the right rather than all of them. */
    private static final int WIDEST = 60;

    private static final Pattern NUMBER = Pattern.compile("[-+]?[0-9][0-9,.]*%?|");
    private static final Pattern DOUBLE_WIDTH = Pattern.compile(
            "[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\x{FF01}-\\x{FF60}\\x{1F300}-\\x{1FAFF}]");

    private record Column(int index, int width, boolean numeric) {}

    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    private final Map<Integer, String> remarks = new HashMap<>();

    public AlignedTable(String... headings) {
        this.headings = List.of(headings);
    }

    /** One cell for each heading; null is blank. */
    public AlignedTable row(@Nullable Object... cells) {
        rows.add(Arrays.stream(cells).map(AlignedTable::spelled).toList());
        return this;
    }

    /** Puts an indented line under the last row, for text that is too long for a column. */
    public AlignedTable remark(String text) {
        remarks.put(rows.size() - 1, "  " + Terminal.harmless(text));
        return this;
    }

    public Stream<String> lines() {
        List<Column> columns = IntStream.range(0, headings.size())
                .filter(index -> rows.isEmpty() || cells(index).anyMatch(cell -> !cell.isEmpty()))
                .mapToObj(this::column)
                .toList();
        Stream<String> body = IntStream.range(0, rows.size())
                .boxed()
                .flatMap(row ->
                        Stream.concat(Stream.of(line(columns, rows.get(row))), Stream.ofNullable(remarks.get(row))));
        return Stream.concat(Stream.of(line(columns, headings)), body);
    }

    private Column column(int index) {
        int width = Stream.concat(Stream.of(headings.get(index)), cells(index))
                .mapToInt(AlignedTable::width)
                .max()
                .orElse(0);
        return new Column(index, Math.min(width, WIDEST), cells(index).allMatch(NUMBER.asMatchPredicate()));
    }

    private Stream<String> cells(int index) {
        return rows.stream().map(row -> row.get(index));
    }

    private static String line(List<Column> columns, List<String> row) {
        StringJoiner line = new StringJoiner("  ");
        for (Column column : columns) {
            String cell = row.get(column.index());
            String padding = " ".repeat(Math.max(0, column.width() - width(cell)));
            line.add(column.numeric() ? padding + cell : cell + padding);
        }
        return line.toString().stripTrailing();
    }

    private static String spelled(@Nullable Object cell) {
        if (cell instanceof Instant time) {
            return time.truncatedTo(ChronoUnit.SECONDS).toString();
        }
        return cell instanceof BigDecimal number
                ? number.toPlainString()
                : Terminal.harmless(Objects.toString(cell, ""));
    }

    private static int width(String text) {
        boolean ascii = text.chars().allMatch(character -> character < 128);
        return ascii
                ? text.length()
                : text.codePointCount(0, text.length())
                        + (int) DOUBLE_WIDTH.matcher(text).results().count();
    }
}
