package dev.belfry.engine.querying.source.files;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How the rows of a text file are laid out. Files with equal layouts are read together. */
sealed interface Layout permits CsvLayout, JsonLayout {
    /** What to do with a line as its file is copied. */
    enum LineKind {
        ROW,
        /** Empty, or a header. */
        NO_ROW,
        TITLE,
        TOTALS,
        /** Labelled as totals, but with every cell filled as in any other row. */
        PERHAPS_TOTALS,
        HALF_WRITTEN
    }

    /** Judges the lines of one file in turn. */
    interface Judge {
        LineKind judge(String line) throws IOException;
    }

    /** The column that holds the path of the copy that a row was read from. */
    String FILE = "belfry_file";

    static Layout of(Lines lines) throws IOException {
        List<String> head = lines.peek(100);
        String first = head.stream().filter(line -> !line.isBlank()).findFirst().orElse("");
        boolean json = first.stripLeading().startsWith("{")
                || lines.file().toString().toLowerCase(Locale.ROOT).matches(".*\\.(jsonl?|ndjson)(\\.gz)?");
        return json ? new JsonLayout() : CsvLayout.of(lines.file(), head);
    }

    Judge judge(Lines lines);

    /** The fields of each copy, by its path. */
    Map<String, List<FileColumn>> fields(DuckDbStatements duck, List<String> copies) throws SQLException;

    /** A SELECT of {@link #FILE} and of these fields as text. */
    String select(List<String> copies, List<FileColumn> fields);
}
