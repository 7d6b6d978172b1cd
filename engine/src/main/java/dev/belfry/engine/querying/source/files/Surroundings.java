package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.listing.S3Buckets;
import java.nio.file.Path;
import java.time.InstantSource;

/**
 * What the tables of one DuckDB share.
 *
 * @param scratch a private folder that ends with it
 * @param copies a private folder for copies of Parquet files, which the daemon keeps
 * @param inDaemon whether the tables are followed as they are written, and their state is stored
 */
record Surroundings(
        Path scratch,
        Path copies,
        RowStore store,
        boolean inDaemon,
        S3Buckets buckets,
        Horizon horizon,
        InstantSource clock) {}
