package dev.belfry.engine.querying.source.files.format;

import dev.belfry.rules.config.SourceConfig.FileTable;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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

    public FileColumn {
        name = name.strip();
    }

    /** Whether the header or the format names it, so that a row cannot leave it out. */
    public boolean isInEveryRow() {
        return isInHeader() || holds.isKnown();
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

    /** This column, together with the same one of another file. */
    public FileColumn and(FileColumn other) {
        return other.holds.compareTo(holds) > 0 ? new FileColumn(name, other.holds) : this;
    }

    /** Null unless the table's {@code types} names it. */
    public @Nullable String typeIn(FileTable table) {
        return table.types().entrySet().stream()
                .filter(type -> key(type.getKey()).equals(key()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }
}
