package dev.belfry.engine.querying.source.catalog;

import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One source's tables, learned from metadata. Every id that it gives is {@linkplain Namespace#resolve resolved}. Each
 * method may throw a {@code SourceException}.
 */
public interface Catalog {
    /** The most tables that one listing gives. */
    int MAX_TABLES = 100_000;

    /** The most columns that one statement gives. */
    int MAX_COLUMNS = 5_000_000;

    /** Why the catalog does not list a table that it used to. */
    enum Absence {
        DROPPED,
        FORBIDDEN,
        /** The database hides a table from those who may not read it, and does not say which it is. */
        DROPPED_OR_FORBIDDEN
    }

    /** Where the source looks for a name that has no database or schema. */
    Namespace namespace();

    /** The tables and views that match, without the database's own. Partitions count towards their parent. */
    List<CatalogTable> tables(TableGlobs globs);

    default Absence absence(TableId table) {
        return Absence.DROPPED;
    }

    /** The columns of listed tables, in their order. A table that has gone since is left out. */
    Map<TableId, List<CatalogColumn>> columns(List<CatalogTable> tables);

    /**
     * Tokens that stay equal only while a table's rows do, by the ids as they were given. Asking wakes no warehouse. A
     * table that has no such token, as a view or a replica's table, is left out.
     */
    default Map<TableId, ChangeToken> tokens(Collection<TableId> tables) {
        return Map.of();
    }

    /** The writes since then, from the database's own record of them. It may be hours behind, and may need a warehouse. */
    default Map<TableId, List<Load>> loads(List<TableId> tables, Instant since) {
        return Map.of();
    }

    /** How long after a commit a token may still be unmoved. Empty if this database has no {@link #tokens}. */
    default Optional<Duration> tokenDelay() {
        return Optional.empty();
    }
}
