package dev.belfry.rules.model;

import dev.belfry.rules.text.Globs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables that {@code which.tables} names. Each glob is a {@link TableId} whose names may hold {@code *}, and matches
 * in any letter case. One without a database means the source's own.
 */
public record TableGlobs(List<TableId> included, List<TableId> excepted) {
    /** Every table of the source's own database. */
    public static final TableGlobs ALL = of(List.of("*.*"), List.of());

    public static TableGlobs of(List<String> included, List<String> excepted) {
        return new TableGlobs(
                included.stream().map(TableId::parse).toList(),
                excepted.stream().map(TableId::parse).toList());
    }

    /** @param ownDatabase what a null database stands for */
    public boolean matches(TableId table, @Nullable String ownDatabase) {
        // An exception without a database holds in all of them.
        TableId anywhere = new TableId(null, table.schema(), table.name());
        return included.stream().anyMatch(glob -> matches(glob, table, ownDatabase))
                && excepted.stream()
                        .noneMatch(glob -> matches(glob, glob.database() == null ? anywhere : table, ownDatabase));
    }

    /** Whether a table of this database could match, so that a catalog need not list the others. */
    public boolean reachesDatabase(@Nullable String database, @Nullable String ownDatabase) {
        return included.stream().anyMatch(glob -> inDatabase(glob, database, ownDatabase));
    }

    /** Whether a table of this schema could match. */
    public boolean reachesSchema(@Nullable String database, String schema, @Nullable String ownDatabase) {
        return included.stream()
                .anyMatch(glob -> inDatabase(glob, database, ownDatabase) && fits(glob.schema(), schema));
    }

    public static boolean matches(TableId glob, TableId table, @Nullable String ownDatabase) {
        return fits(glob.name(), table.name())
                && fits(glob.schema(), table.schema())
                && inDatabase(glob, table.database(), ownDatabase);
    }

    private static boolean inDatabase(TableId glob, @Nullable String database, @Nullable String own) {
        return glob.database() == null
                ? database == null || database.equalsIgnoreCase(own)
                : fits(glob.database(), database == null ? own : database);
    }

    private static boolean fits(@Nullable String glob, @Nullable String name) {
        return glob == null || glob.equals("*") || (name != null && Globs.matches(glob, name, true));
    }
}
