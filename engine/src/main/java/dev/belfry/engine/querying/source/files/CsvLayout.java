package dev.belfry.engine.querying.source.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Separated values under a header.
 *
 * @param headerLine counted from 1
 */
record CsvLayout(char separator, int headerLine, List<String> header) implements Layout {
    private static final Pattern VALUE = Pattern.compile("-?\\d[\\d.,]*|\\d{1,4}[-/.]\\d{1,2}[-/.]\\d{1,4}([ T].*)?");

    private static final Pattern TOTALS = Pattern.compile("(?i)[\\s,;|\"]*+(?:(?:grand |sub)?totals?|sum)\\b:?");
    private static final Pattern AMOUNT = Pattern.compile("[-+]?[\\d., ]*+%?");

    static CsvLayout of(Path file, List<String> lines) throws BadFile {
        CsvHead head = CsvHead.of(lines);
        int index = head.header();
        List<String> header = index < lines.size() ? head.rows().get(index) : List.of();
        Set<String> seen = new HashSet<>();
        for (String name : header) {
            if (VALUE.matcher(name).matches()) {
                throw new BadFile("line " + (index + 1) + " of " + file
                        + " should name the columns, but holds the value \"" + name + "\"; add a header line");
            }
            if (!name.isEmpty() && !seen.add(FileColumn.key(name))) {
                throw new BadFile("the header of " + file + " has \"" + name + "\" twice; rename one");
            }
        }
        return new CsvLayout(head.separator(), index + 1, header);
    }

    @Override
    public Judge judge(Lines lines) {
        return new Judge() {
            private boolean inQuotes;
            private String headerText = "";

            @Override
            public LineKind judge(String line) throws IOException {
                if (lines.number() <= headerLine) {
                    headerText = line;
                    return lines.number() == headerLine || isEmpty(line) ? LineKind.NO_ROW : LineKind.TITLE;
                }
                boolean startsRow = !inQuotes;
                inQuotes = CsvHead.endsInQuotes(line, separator, inQuotes);
                if (startsRow && (isEmpty(line) || (header.size() > 1 && line.equalsIgnoreCase(headerText)))) {
                    return LineKind.NO_ROW;
                }
                if (header.isEmpty()) {
                    throw new BadFile(
                            lines.file() + " has no header in its first lines; remove the empty lines above it");
                }
                if (startsRow
                        && lines.isUnfinished()
                        && CsvHead.cells(line, separator).size() < header.size()) {
                    return LineKind.HALF_WRITTEN;
                }
                return startsRow
                                && TOTALS.matcher(line).lookingAt()
                                && lines.peek(10).stream().allMatch(CsvLayout.this::isEmpty)
                        ? judgeLast(line)
                        : LineKind.ROW;
            }
        };
    }

    @Override
    public Map<String, List<FileColumn>> fields(DuckDbStatements duck, List<String> copies) {
        FileColumn.Holds holds = separator == ';' ? FileColumn.Holds.SEMICOLON_CELLS : FileColumn.Holds.CELLS;
        List<FileColumn> fields = IntStream.range(0, header.size())
                .mapToObj(i -> new FileColumn(name(i), holds))
                .toList();
        return copies.stream().collect(Collectors.toMap(copy -> copy, copy -> fields));
    }

    @Override
    public String select(List<String> copies, List<FileColumn> fields) {
        StringJoiner columns = new StringJoiner(", ").add("filename AS " + FILE);
        StringJoiner types = new StringJoiner(", ");
        StringJoiner cells = new StringJoiner(", ");
        for (int i = 0; i < header.size(); i++) {
            columns.add("nullif(trim(c" + i + "), '') AS " + DuckDbStatements.name(FileColumn.key(name(i))));
            types.add("c" + i + ": 'VARCHAR'");
            cells.add("c" + i);
        }
        return """
                SELECT %s FROM read_csv(%s, auto_detect = false, header = false, delim = %s, quote = '"', escape = '"',
                    new_line = '\\n', columns = {%s}, filename = true)
                WHERE coalesce(%s) IS NOT NULL""".formatted(
                columns, DuckDbStatements.list(copies), DuckDbStatements.text(String.valueOf(separator)), types, cells);
    }

    /** Totals are a label and numbers, with nothing under the columns that cannot be added up. */
    private LineKind judgeLast(String line) {
        List<String> cells = CsvHead.cells(line, separator);
        List<String> words =
                cells.stream().filter(AMOUNT.asMatchPredicate().negate()).toList();
        if (words.size() != 1 || !TOTALS.matcher(words.get(0)).matches()) {
            return LineKind.ROW;
        }
        return cells.contains("") ? LineKind.TOTALS : LineKind.PERHAPS_TOTALS;
    }

    private String name(int column) {
        return header.get(column).isEmpty() ? "column" + (column + 1) : header.get(column);
    }

    private boolean isEmpty(String line) {
        for (int i = 0; i < line.length(); i++) {
            if (line.charAt(i) != separator && line.charAt(i) > ' ') {
                return false;
            }
        }
        return true;
    }
}
