package dev.belfry.engine.querying.source.files.format;

import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.text.Content;
import dev.belfry.engine.querying.source.files.text.Line;
import dev.belfry.engine.querying.source.files.text.Lines;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Separated values under a header. */
final class CsvLayout implements Layout {
    private static final Pattern VALUE = Pattern.compile("-?\\d[\\d.,]*|\\d{1,4}[-/.]\\d{1,2}[-/.]\\d{1,4}([ T].*)?");
    private static final int MAX_EMPTY_LINES_AFTER_TOTALS = 10;
    private static final Outcome OPEN_QUOTE = Outcome.misfit("opens a quote that is not closed where it should be");

    private final String file;
    private final Content content;
    private final RowSink row;
    private final char separator;
    private final int headerLine;
    private final String headerText;
    private final int[] columns;

    /** The last line that was searched in vain for the end of a quoted row. None is searched twice. */
    private long searchedTo;

    CsvLayout(String file, Content content, RowSink row) throws IOException {
        List<String> lines = Layouts.head(content);
        CsvHead head = CsvHead.of(lines);
        int index = head.header();
        List<String> header = index < lines.size() ? head.rows().get(index) : List.of();
        this.file = file;
        this.content = content;
        this.row = row;
        this.separator = head.separator();
        this.headerLine = index + 1;
        this.headerText = header.size() > 1 ? lines.get(index) : "";
        this.columns = new int[header.size()];
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < columns.length; i++) {
            String name = header.get(i).isEmpty() ? "column" + (i + 1) : header.get(i);
            if (VALUE.matcher(name).matches()) {
                throw new BadFile(
                        "line " + headerLine + " of " + file + " should name the columns, but holds the value \"" + name
                                + "\"; add a header line, or give the table a `format` or a `pattern`");
            }
            if (!seen.add(FileColumn.key(name))) {
                throw new BadFile("the header of " + file + " has \"" + name + "\" twice; rename one");
            }
            columns[i] = row.column(name, separator == ';' ? Holds.SEMICOLON_CELLS : Holds.CELLS);
        }
    }

    @Override
    public Outcome read(Line line, Lines rest) throws IOException {
        String text = checked(line);
        if (isEmpty(text) || line.number() == headerLine || text.equalsIgnoreCase(headerText)) {
            return Outcome.NO_ROW;
        }
        if (line.number() < headerLine) {
            return new Outcome(Outcome.Kind.NO_ROW, "stands above the header, and is taken for a title", false);
        }
        if (columns.length == 0) {
            throw new BadFile(file + " has no header in its first lines; remove the empty lines above it");
        }
        List<String> cells = new ArrayList<>();
        return CsvHead.split(text, separator, cells) ? take(line, cells, rest) : readSeveralLines(line, rest);
    }

    private Outcome readSeveralLines(Line first, Lines rest) throws IOException {
        if (first.number() < searchedTo) {
            return OPEN_QUOTE;
        }
        StringBuilder text = new StringBuilder(first.text());
        int more = 0;
        for (boolean open = true; open; ) {
            Line line = rest.peek(more++);
            if (line == null || text.length() > Lines.MAX_LENGTH) {
                searchedTo = first.number() + more;
                return new Outcome(OPEN_QUOTE.kind(), OPEN_QUOTE.remark(), line == null);
            }
            text.append('\n').append(checked(line));
            open = !CsvHead.split('"' + line.text(), separator, new ArrayList<>());
        }
        List<String> cells = CsvHead.cells(text.toString(), separator);
        if (cells.size() != columns.length) {
            searchedTo = first.number() + more;
            return new Outcome(OPEN_QUOTE.kind(), OPEN_QUOTE.remark(), rest.peek(more) == null);
        }
        for (int i = 0; i < more; i++) {
            rest.next();
        }
        return take(first, cells, rest);
    }

    private Outcome take(Line line, List<String> cells, Lines rest) throws IOException {
        if (cells.size() < columns.length) {
            return Outcome.misfit("has fewer cells than the header's " + columns.length);
        }
        int filled = 0;
        for (int i = 0; i < cells.size(); i++) {
            String cell = cells.get(i);
            filled += cell.isEmpty() ? 0 : 1;
            if (i < columns.length) {
                row.set(columns[i], cell.isEmpty() ? null : cell);
            } else if (!cell.isEmpty()) {
                return tooManyCells();
            }
        }
        if (filled == 0) {
            return Outcome.NO_ROW;
        }
        if (!isLast(rest) || !CsvTotals.hasLabel(cells)) {
            return Outcome.ROW;
        }
        boolean onlyAmounts = CsvTotals.hasOnlyAmounts(cells);
        if ((onlyAmounts && filled < columns.length) || CsvTotals.addUp(cells, line, content.lines(), separator)) {
            return new Outcome(Outcome.Kind.NO_ROW, "is taken for totals, and is left out", true);
        }
        return onlyAmounts
                ? new Outcome(
                        Outcome.Kind.ROW, "counts as a row, since none of its numbers is the sum of its column", false)
                : Outcome.ROW;
    }

    private Outcome tooManyCells() {
        String fix = columns.length == 1 ? "keep at most 20 title lines above the header, and " : "";
        return new Outcome(
                Outcome.Kind.MISFIT,
                "has more cells than the header's " + columns.length + "; " + fix
                        + "quote values that hold the separator",
                false);
    }

    private boolean isLast(Lines rest) throws IOException {
        for (int i = 0; i < MAX_EMPTY_LINES_AFTER_TOTALS; i++) {
            Line line = rest.peek(i);
            if (line == null || !isEmpty(line.text())) {
                return line == null;
            }
        }
        return true;
    }

    /** Exports in another encoding are common, and would lose just the rows that have accents. */
    private String checked(Line line) throws BadFile {
        boolean cutInLastCharacter =
                !line.ended() && line.text().indexOf('\uFFFD') == line.text().length() - 1;
        if (line.fault() == Line.Fault.NOT_UTF_8 && !cutInLastCharacter) {
            throw new BadFile("line " + line.number() + " of " + file + " is not UTF-8 text; save it as UTF-8");
        }
        return line.text();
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
