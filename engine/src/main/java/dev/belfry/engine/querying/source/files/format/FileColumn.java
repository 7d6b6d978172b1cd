package dev.belfry.engine.querying.source.files.format;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A column as one file has it. */
public record FileColumn(String name, Holds holds) {
    /** What the file's format tells about the values. Where files differ, the later constant wins. */
    public enum Holds {
        NOTHING,
        /** JSON strings, which are never numbers. */
        STRINGS,
        /** Values of any type, in which a decimal mark is a point. */
        SCALARS,
        /** Times, which may come with and without an offset. */
        TIMES,
        /** Cells between commas, tabs or bars. */
        CELLS,
        /** Cells between semicolons, which come from places where a point may group thousands. */
        SEMICOLON_CELLS,
        NESTED,
        /** From here on the format knows the type, so none has to be found. */
        TEXT,
        INTEGERS,
        EPOCH_SECONDS;

        public boolean isKnown() {
            return compareTo(TEXT) >= 0;
        }
    }

    public boolean isInHeader() {
        return holds == Holds.CELLS || holds == Holds.SEMICOLON_CELLS;
    }

    /** What the same column has in common in every file. */
    public String key() {
        return key(name);
    }

    public static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    /** One field for each column, in the order in which they first appear. */
    public static List<FileColumn> merge(Stream<FileColumn> fields) {
        Map<String, FileColumn> merged = new LinkedHashMap<>();
        fields.forEach(field -> merged.merge(
                field.key(),
                new FileColumn(field.name.strip(), field.holds),
                (first, other) -> new FileColumn(first.name, Collections.max(List.of(first.holds, other.holds)))));
        return List.copyOf(merged.values());
    }
}
