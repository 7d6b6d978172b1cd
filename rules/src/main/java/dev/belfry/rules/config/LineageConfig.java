package dev.belfry.rules.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A source's {@code lineage}: where to learn which table is built on which.
 *
 * @param query gives an upstream and a downstream table in each row
 */
public record LineageConfig(
        @Nullable Path dbt, boolean catalog, @Nullable String query) {
    public static final LineageConfig NONE = new LineageConfig(null, false, null);
}
