package dev.belfry.engine.querying.source.files.format;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The first lines of a CSV file, split at one candidate separator. */
record CsvHead(char separator, List<List<String>> rows) {
    private static final int MAX_TITLE_LINES = 20;

    /** Split at the separator that the most lines agree on. */
    static CsvHead of(List<String> lines) {
        return Stream.of(';', '\t', '|', ',')
                .map(separator -> new CsvHead(
                        separator,
                        lines.stream().map(line -> cells(line, separator)).toList()))
                .filter(CsvHead::isTable)
                .max(Comparator.comparingLong(CsvHead::agreeing).thenComparingInt(CsvHead::width))
                .orElseGet(() -> new CsvHead(
                        ',',
                        lines.stream()
                                .map(line -> cells(line, ',').size() == 1 ? cells(line, ',') : List.of(line))
                                .toList()));
    }

    /** The cells of one row, trimmed. A cell whose quote is still open at the end is left out. */
    static List<String> cells(String line, char separator) {
        List<String> cells = new ArrayList<>();
        split(line, separator, cells);
        return cells;
    }

    /** Adds those cells, and says whether every quote was closed. A quote within a bare cell, as in 5" disk, opens nothing. */
    static boolean split(String line, char separator, List<String> cells) {
        for (int start = 0; start <= line.length(); ) {
            int at = start;
            while (at < line.length() && line.charAt(at) == ' ') {
                at++;
            }
            String quoted = "";
            if (line.startsWith("\"", at)) {
                int close = line.indexOf('"', at + 1);
                while (close >= 0 && line.startsWith("\"", close + 1)) {
                    close = line.indexOf('"', close + 2);
                }
                if (close < 0) {
                    return false;
                }
                quoted = line.substring(at + 1, close).replace("\"\"", "\"");
                at = close + 1;
            }
            int end = line.indexOf(separator, at);
            end = end < 0 ? line.length() : end;
            cells.add(quoted.concat(line.substring(at, end)).strip());
            start = end + 1;
        }
        return true;
    }

    /** The index of the first line that is not empty or a title, or the number of lines if there is none. */
    int header() {
        int width = width();
        int line = 0;
        while (line < rows.size() && (filled(line) == 0 || (line < MAX_TITLE_LINES && isTitle(line, width)))) {
            line++;
        }
        return line;
    }

    private boolean isTitle(int line, int width) {
        boolean narrow = rows.get(line).size() < width;
        boolean setApart = line + 1 < rows.size() && filled(line + 1) == 0;
        boolean comment = rows.get(line).get(0).startsWith("#");
        return (width > 1
                        && filled(line) == 1
                        && (narrow || !rows.get(line).get(0).isEmpty()))
                || (narrow && (setApart || comment || filled(line) * 2 <= width));
    }

    /** A lone line with a separator, far down a list of single values, does not make a table. */
    private boolean isTable() {
        int header = header();
        return width() > 1
                && header < rows.size()
                && rows.get(header).size() > 1
                && (agreeing() > 1 || IntStream.range(0, header).allMatch(line -> filled(line) == 0));
    }

    /** The most common number of cells among lines with a separator. Of two as common, the greater. */
    private int width() {
        Map<Integer, Long> lines = rows.stream()
                .filter(row -> row.size() > 1)
                .collect(Collectors.groupingBy(List::size, Collectors.counting()));
        return lines.entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(1);
    }

    private long agreeing() {
        int width = width();
        return rows.stream().filter(row -> row.size() == width).count();
    }

    private long filled(int line) {
        return rows.get(line).stream().filter(cell -> !cell.isEmpty()).count();
    }
}
