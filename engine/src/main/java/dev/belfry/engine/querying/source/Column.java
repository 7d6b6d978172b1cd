package dev.belfry.engine.querying.source;

/** @param type the database's own name for it, with its declared size */
public record Column(String name, String type, Kind kind) {
    /** Whether this is a column of a file that has no value in it yet, and may turn out to be of any kind. */
    public boolean isUntyped() {
        return type.equals("\"NULL\"");
    }

    public enum Kind {
        TEXT,
        DECIMAL,
        FLOAT,
        BOOLEAN,
        INSTANT,
        WALL_CLOCK,
        DATE,
        /** JSON, arrays and the rest, read as text. */
        OTHER;

        public boolean isTime() {
            return this == INSTANT || this == WALL_CLOCK || this == DATE;
        }
    }
}
