package dev.belfry.engine.querying.source.files.typing;

import dev.belfry.engine.querying.source.files.format.FileColumn;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Questions about the stored text of one column.
 *
 * @param rows what follows FROM
 * @param fileNames by their ids
 */
record TextColumn(DuckDbStatements duck, FileColumn field, String rows, Map<Integer, String> fileNames) {
    static final int SAMPLE = 200;

    /** How a notation does on the whole column, with the first value that does not fit it. */
    record Trial(Notation notation, long misfits, long values, String example) {}

    /** SQL for whether the text is a value, and not what exports write for a missing number or time. */
    static String isValue(String text) {
        return text + " NOT IN ('', 'NULL', 'null', 'Null', 'None', 'NA', 'N/A', 'n/a', '#N/A', '\\N')";
    }

    /** The first values. */
    List<String> sample() throws SQLException {
        return duck.rows("SELECT text FROM " + values() + " LIMIT " + SAMPLE).stream()
                .map(row -> row.get(0))
                .toList();
    }

    Trial attempt(Notation notation) throws SQLException {
        String sql = """
                SELECT misfits, count, first.file, first.line, left(first.text, 60) FROM (
                    SELECT count(*) FILTER (misfit) AS misfits, count(*) AS count,
                        min({file: file, line: line, text: text}) FILTER (misfit) AS first
                    FROM (SELECT *, (%s) IS NULL AS misfit FROM %s))""";
        List<String> found = duck.rows(sql.formatted(notation.convertIfFitting("text"), values()))
                .get(0);
        String example = found.get(2).isEmpty()
                ? ""
                : "\"%s\" in line %s of %s"
                        .formatted(found.get(4), found.get(3), fileNames.get(Integer.parseInt(found.get(2))));
        return new Trial(notation, Long.parseLong(found.get(0)), Long.parseLong(found.get(1)), example);
    }

    /** The first text in which the pattern is found, in quotes. */
    Optional<String> find(String pattern) throws SQLException {
        String sql = "SELECT %1$s FROM %2$s WHERE regexp_matches(%1$s, %3$s) LIMIT 1"
                .formatted(StoredColumn.cell(field), rows, DuckDbStatements.text(pattern));
        return duck.rows(sql).stream().map(row -> '"' + row.get(0) + '"').findFirst();
    }

    private String values() {
        String text = StoredColumn.cell(field);
        return "(SELECT %s AS text, file, line FROM %s WHERE %s)".formatted(text, rows, isValue(text));
    }
}
