package dev.belfry.engine.querying.lineage;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.catalog.Catalog;
import dev.belfry.engine.querying.source.catalog.Catalogs;
import dev.belfry.engine.querying.source.catalog.Namespace;
import dev.belfry.rules.config.LineageConfig;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** The keys of a source's {@code lineage}. */
public enum EdgeOrigin {
    DBT,
    CATALOG,
    QUERY;

    public static List<EdgeOrigin> of(LineageConfig config) {
        return Stream.of(values())
                .filter(origin -> switch (origin) {
                    case DBT -> config.dbt() != null;
                    case CATALOG -> config.catalog();
                    case QUERY -> config.query() != null;
                })
                .toList();
    }

    /** Asks the source where it looks for a short name. */
    public static Namespace namespace(Source source) {
        return Catalogs.of(source).map(Catalog::namespace).orElse(Graph.UNKNOWN);
    }

    /**
     * @param before the last reading, of which Snowflake's copies are kept for a while
     * @throws IllegalArgumentException or a {@code SourceException}, with the cause
     */
    public Edges read(LineageConfig config, Source source, Edges before, Instant now) {
        return switch (this) {
            case DBT ->
                ManifestEdges.read(
                        Objects.requireNonNull(config.dbt()), source.dialect().syntax());
            case CATALOG -> new CatalogEdges(source).read(before, now);
            case QUERY -> QueryEdges.read(source, Objects.requireNonNull(config.query()));
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
