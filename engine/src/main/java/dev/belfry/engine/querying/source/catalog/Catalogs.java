package dev.belfry.engine.querying.source.catalog;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.bigquery.BigQuerySource;
import dev.belfry.engine.querying.source.databases.Sources;
import java.util.Optional;

/** Which databases have a catalog that Belfry can read. */
public final class Catalogs {
    private Catalogs() {}

    /** @throws SourceException if the source has none */
    public static Catalog require(Sources sources, String name) {
        return of(sources, name)
                .orElseThrow(() -> new SourceException(
                        SourceException.Kind.STATEMENT,
                        "Belfry cannot list the tables of source " + name
                                + ", whose database it does not know; name each with \"table\""));
    }

    /** With the source's configured files among its tables. */
    public static Optional<Catalog> of(Sources sources, String name) {
        Source source = sources.get(name);
        return sources.files()
                .of(name)
                .<Catalog>map(files -> new DuckDbCatalog(source, files))
                .or(() -> of(source));
    }

    /** Makes no connection. Keep it, since it may remember what is costly to find out. */
    public static Optional<Catalog> of(Source source) {
        return switch (source.dialect().syntax()) {
            case POSTGRES -> Optional.of(new PostgresCatalog(source));
            case MYSQL -> Optional.of(new MySqlCatalog(source));
            case DUCKDB -> Optional.of(new DuckDbCatalog(source, null));
            case SNOWFLAKE -> Optional.of(new SnowflakeCatalog(source));
            case TRINO -> Optional.of(new TrinoCatalog(source));
            case BIGQUERY -> Optional.of(new BigQueryCatalog((BigQuerySource) source));
            default -> Optional.empty();
        };
    }
}
