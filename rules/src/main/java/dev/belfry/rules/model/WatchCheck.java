package dev.belfry.rules.model;

import java.util.List;
import java.util.Locale;

/** One of the things that {@code watch} checks of each table. */
public enum WatchCheck {
    FRESHNESS,
    VOLUME,
    SCHEMA;

    private final String label = name().toLowerCase(Locale.ROOT);

    public Key keyOf(TableId table) {
        return new Key(Which.Tables.KEY_NAMES, List.of(table.toString(), label));
    }

    @Override
    public String toString() {
        return label;
    }
}
