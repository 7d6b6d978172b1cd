package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.listing.S3Buckets;
import dev.belfry.engine.querying.source.files.listing.S3Glob;
import dev.belfry.engine.querying.source.files.store.RowStore;
import java.nio.file.Path;
import java.time.InstantSource;

/**
 * What the tables of one DuckDB share.
 *
 * @param scratch a private folder that is deleted as DuckDB closes
 * @param copies a private folder for copies of Parquet files, which the daemon keeps
 * @param inDaemon whether the files are followed as they are written, and the position in them is stored
 * @param init the set-up SQL, whose views may read a table or {@code _file} where a statement names neither
 */
record LoadContext(
        Path scratch,
        Path copies,
        RowStore store,
        boolean inDaemon,
        String init,
        S3Buckets buckets,
        Demand demand,
        InstantSource clock) {

    S3Glob objects(String pattern) {
        return new S3Glob(pattern, buckets, clock);
    }
}
