package dev.belfry.rules.model;

import java.util.List;
import java.util.Locale;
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
        return included.stream().anyMatch(glob -> matches(glob, table, ownDatabase))
                // An exception without a database holds in all of them.
                && excepted.stream()
                        .noneMatch(glob -> matches(
                                glob,
                                glob.database() == null ? new TableId(null, table.schema(), table.name()) : table,
                                ownDatabase));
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
        return inDatabase(glob, table.database(), ownDatabase)
                && fits(glob.schema(), table.schema())
                && fits(glob.name(), table.name());
    }

    private static boolean inDatabase(TableId glob, @Nullable String database, @Nullable String own) {
        return glob.database() == null
                ? database == null || database.equalsIgnoreCase(own)
                : fits(glob.database(), database == null ? own : database);
    }

    private static boolean fits(@Nullable String glob, @Nullable String name) {
        return glob == null
                || glob.equals("*")
                || (name != null && Globs.matches(glob.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)));
    }
}
