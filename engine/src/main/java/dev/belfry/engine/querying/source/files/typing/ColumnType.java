package dev.belfry.engine.querying.source.files.typing;

import org.jspecify.annotations.Nullable;

/**
 * How the text of one column becomes values.
 *
 * @param strays how many values do not fit the notation, and are NULL
 * @param fault one of those, or why the column is text or unreadable. Empty if nothing is wrong
 */
public record ColumnType(Kind kind, Notation notation, long strays, String fault) {
    public enum Kind {
        /** The format or {@code types} gives the type, whatever the values are. */
        FIXED,
        /** It has no value yet. */
        EMPTY,
        TEXT,
        /** Its values are converted as they are stored. The other kinds are converted as they are read. */
        CONVERTED,
        /** It fails the statements that read it, and no others. */
        UNREADABLE
    }

    /** @param type null to leave the conversion's own */
    static ColumnType of(Kind kind, String conversion, @Nullable String type) {
        Notation notation = Notations.anything(conversion);
        return new ColumnType(kind, type == null ? notation : notation.as(type), 0, "");
    }

    static ColumnType text(String fault) {
        return new ColumnType(Kind.TEXT, Notations.anything("$v"), 0, fault);
    }

    boolean isConvertedFrom(Notation.Family family) {
        return kind == Kind.CONVERTED && notation.family() == family;
    }
}
