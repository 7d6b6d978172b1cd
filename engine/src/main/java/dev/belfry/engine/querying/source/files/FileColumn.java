package dev.belfry.engine.querying.source.files;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A column as one file has it. */
record FileColumn(String name, Holds holds) {
    /** What the file's format tells about the values. Where files differ, the later constant wins. */
    enum Holds {
        NOTHING,
        /** JSON strings, which are never numbers. */
        STRINGS,
        /** JSON numbers or booleans, perhaps among strings. */
        SCALARS,
        /** Cells between commas, tabs or bars. */
        CELLS,
        /** Cells between semicolons, which come from places where a point may group thousands. */
        SEMICOLON_CELLS,
        NESTED
    }

    boolean isInHeader() {
        return holds == Holds.CELLS || holds == Holds.SEMICOLON_CELLS;
    }

    /** What the same column has in common in every file. */
    String key() {
        return key(name);
    }

    static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    /** One field for each column, in the order in which they first appear. */
    static List<FileColumn> merge(Stream<FileColumn> fields) {
        Map<String, FileColumn> merged = new LinkedHashMap<>();
        fields.forEach(field -> merged.merge(
                field.key(),
                new FileColumn(field.name.strip(), field.holds),
                (first, other) -> new FileColumn(first.name, Collections.max(List.of(first.holds, other.holds)))));
        return List.copyOf(merged.values());
    }
}
