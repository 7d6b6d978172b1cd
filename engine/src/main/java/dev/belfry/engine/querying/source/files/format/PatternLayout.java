package dev.belfry.engine.querying.source.files.format;

import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.text.Line;
import dev.belfry.engine.querying.source.files.text.Lines;
import dev.belfry.rules.config.LinePattern;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A table's {@code pattern}. A line that does not match continues the last column of the row before it. */
final class PatternLayout implements Layout {
    private static final int LINES_AT_ONCE = 10_000;
    private static final int MAX_CONTINUATION_LINES = 1_000;

    private final LinePattern pattern;
    private final Connection duckDb;
    private final YearlessTime years;
    private final RowSink row;
    private final int[] columns;
    private List<String> matched = List.of();
    private long firstMatched;

    PatternLayout(LinePattern pattern, Connection duckDb, Instant written, RowSink row) throws BadFile {
        this.pattern = pattern;
        this.duckDb = duckDb;
        this.years = new YearlessTime(written);
        this.row = row;
        this.columns = new int[pattern.columns().size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = row.column(pattern.columns().get(i), Holds.SCALARS);
        }
    }

    @Override
    public Outcome read(Line line, Lines rest) throws IOException {
        String groups = groups(line, true, rest);
        if (groups.isEmpty()) {
            return Outcome.isNot("matched by the table's `pattern`", line);
        }
        int start = 0;
        for (int i = 0; i < columns.length - 1; i++) {
            int end = groups.indexOf('\n', start);
            set(i, groups.substring(start, end));
            start = end + 1;
        }
        StringBuilder last = new StringBuilder(groups.substring(start, groups.length() - 1));
        Line next = rest.peek(0);
        for (int more = 0; next != null && continues(next, more, last.length(), rest); more++) {
            last.append('\n').append(next.text());
            rest.next();
            next = rest.peek(0);
        }
        set(columns.length - 1, last.toString().stripTrailing());
        return next == null ? new Outcome(Outcome.Kind.ROW, null, true) : Outcome.ROW;
    }

    private boolean continues(Line next, int linesSoFar, int lengthSoFar, Lines rest) throws IOException {
        return linesSoFar < MAX_CONTINUATION_LINES
                && lengthSoFar < Lines.MAX_LENGTH
                && next.fault() != Line.Fault.TOO_LONG
                && groups(next, false, rest).isEmpty();
    }

    /** @param taken whether the line has left {@code rest} */
    private String groups(Line line, boolean taken, Lines rest) throws IOException {
        if (line.number() >= firstMatched + matched.size()) {
            List<String> texts = new ArrayList<>(taken ? List.of(line.text()) : List.of());
            texts.addAll(rest.peekTexts(LINES_AT_ONCE));
            matched = match(texts);
            firstMatched = line.number();
        }
        return matched.get((int) (line.number() - firstMatched));
    }

    /**
     * For each line, its groups with a line feed after each, or the empty string if it does not match. DuckDB's RE2
     * takes linear time, which Java's own engine cannot promise.
     */
    private List<String> match(List<String> lines) throws BadFile {
        List<String> groups =
                IntStream.rangeClosed(1, columns.length).mapToObj(i -> "g" + i).toList();
        String sql = """
                SELECT CASE WHEN m.whole = '' THEN '' ELSE concat(m.%s, chr(10)) END
                FROM (SELECT regexp_extract(line, %s, ['whole', '%s']) AS m FROM (SELECT unnest(string_split(?, chr(10))) AS line))""".formatted(
                        String.join(", chr(10), m.", groups),
                        Syntax.DUCKDB.literal("^(" + Lines.clean(pattern.regex()) + ")"),
                        String.join("', '", groups));
        try (PreparedStatement statement = duckDb.prepareStatement(sql)) {
            statement.setString(1, String.join("\n", lines));
            List<String> found = new ArrayList<>(lines.size());
            for (ResultSet result = statement.executeQuery(); result.next(); ) {
                found.add(result.getString(1));
            }
            return found;
        } catch (SQLException e) {
            throw new BadFile("its `pattern` cannot be run: " + e.getMessage());
        }
    }

    /** Logs write a dash for a value that they lack. */
    private void set(int group, String value) {
        row.set(columns[group], value.isEmpty() || value.equals("-") ? null : years.withYear(value));
    }
}
