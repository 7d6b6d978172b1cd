package dev.belfry.engine.querying.source.files;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Questions about the text of one column in {@link Staging#TABLE}. */
record StagedColumn(DuckDbStatements duck, FileColumn field) {
    private static final int SAMPLE = 200;

    /** How a notation does on the whole column, with the first value that does not fit it. */
    record Trial(Notation notation, long misfits, long values, String example) {}

    /** The first values. */
    List<String> sample() throws SQLException {
        return duck.rows("SELECT text FROM " + values() + " LIMIT " + SAMPLE).stream()
                .map(row -> row.get(0))
                .toList();
    }

    Trial attempt(Notation notation) throws SQLException {
        String sql = """
                SELECT count(*) FILTER (misfit), count(*),
                    arg_min('"' || left(text, 60) || '" in ' || file, place) FILTER (misfit)
                FROM (SELECT *, NOT regexp_full_match(text, %s) OR (%s) IS NULL AS misfit FROM %s)""";
        List<String> found = duck.rows(
                        sql.formatted(DuckDbStatements.text(notation.shape()), notation.convert("text"), values()))
                .get(0);
        return new Trial(notation, Long.parseLong(found.get(0)), Long.parseLong(found.get(1)), found.get(2));
    }

    /** The first text in which the pattern is found, in quotes. */
    Optional<String> find(String pattern) throws SQLException {
        String sql = "SELECT %1$s FROM %2$s WHERE regexp_matches(%1$s, %3$s) LIMIT 1"
                .formatted(DuckDbStatements.name(field.key()), Staging.TABLE, DuckDbStatements.text(pattern));
        return duck.rows(sql).stream().map(row -> '"' + row.get(0) + '"').findFirst();
    }

    /** Without what exports write for a missing number or time. */
    private String values() {
        return """
                (SELECT %1$s AS text, %2$s AS file, rowid AS place FROM %3$s
                WHERE %1$s NOT IN ('', 'NULL', 'null', 'Null', 'None', 'NA', 'N/A', 'n/a', '#N/A', '\\N'))""".formatted(DuckDbStatements.name(field.key()), Layout.FILE, Staging.TABLE);
    }
}
