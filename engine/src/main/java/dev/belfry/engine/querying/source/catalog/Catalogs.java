package dev.belfry.engine.querying.source.catalog;

import dev.belfry.engine.querying.source.Source;
import java.util.Optional;

/** Which databases have a catalog that Belfry can read. */
public final class Catalogs {
    private Catalogs() {}

    /** Makes no connection. Keep it, since it may remember what is costly to find out. */
    public static Optional<Catalog> of(Source source) {
        return switch (source.dialect().syntax()) {
            case POSTGRES -> Optional.of(new PostgresCatalog(source));
            case MYSQL -> Optional.of(new MySqlCatalog(source));
            case DUCKDB -> Optional.of(new DuckDbCatalog(source));
            case SNOWFLAKE -> Optional.of(new SnowflakeCatalog(source));
            default -> Optional.empty();
        };
    }
}
