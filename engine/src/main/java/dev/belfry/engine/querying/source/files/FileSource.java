package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.follow.DiskFollower;
import dev.belfry.engine.querying.source.files.follow.Found;
import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.listing.S3Buckets;
import dev.belfry.engine.querying.source.files.store.RowStore;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The file tables of one source, as the rest of Belfry sees them. It outlasts any one DuckDB, and opens none. */
public final class FileSource {
    private static final Pattern PARQUET = Pattern.compile("(?i).*\\.(parquet|parq|pq)");

    private final SourceConfig.DuckDb config;
    private final boolean inDaemon;
    private final @Nullable Path folder;
    private final InstantSource clock;
    private final Demand demand;
    private volatile @Nullable FileTables open;

    /** For a command. */
    public FileSource(SourceConfig.DuckDb config) {
        this(config, false, null, InstantSource.system());
    }

    /** @param folder where rows are kept through a restart; null for a command, and on a node of a cluster */
    FileSource(SourceConfig.DuckDb config, boolean inDaemon, @Nullable Path folder, InstantSource clock) {
        this.config = config;
        this.inDaemon = inDaemon;
        this.folder = folder;
        this.clock = clock;
        this.demand = new Demand(config.tables().keySet(), config.init() != null, clock);
    }

    public static boolean isParquet(String path) {
        return PARQUET.matcher(path).matches();
    }

    public Set<String> names() {
        return config.tables().keySet();
    }

    public Demand demand() {
        return demand;
    }

    /** Text that differs whenever the table's rows may. Empty if that cannot be told from a listing on disk. */
    public Optional<String> changeToken(String table) {
        FileTable files = config.tables().get(table);
        if (files == null || files.isOnS3()) {
            return Optional.empty();
        }
        try {
            Instant now = clock.instant();
            List<FileVersion> versions = Found.list(files.path(), List.of()).stream()
                    .map(Found::version)
                    .toList();
            // Until a file stands still, it can be written again under the same time and size.
            String token = versions + (versions.stream().allMatch(file -> file.isStill(now)) ? "" : now.toString());
            return Optional.of(UUID.nameUUIDFromBytes(token.getBytes(StandardCharsets.UTF_8))
                    .toString());
        } catch (IOException reportedWhenRead) {
            return Optional.empty();
        }
    }

    /** The tables in use that are written as logs on disk. */
    public List<String> logs() {
        FileTables tables = open;
        return inUseOnDisk((name, table) ->
                DiskFollower.isNamedAsLog(table, table.path()) || (tables != null && tables.isWrittenAsLog(name)));
    }

    /** The tables in use that hold dbt's results, which its next command overwrites. */
    public List<String> dbtResults() {
        return inUseOnDisk((name, table) -> table.format() == FileTable.Format.DBT);
    }

    /** For each table that leaves something out, what that is. */
    public Map<String, String> warnings() {
        FileTables tables = open;
        return tables == null ? Map.of() : tables.warnings();
    }

    /** @param init the set-up SQL, whose views may read tables that a statement does not name */
    public FileTables open(String init) throws IOException {
        Path scratch = Files.createTempDirectory("belfry-duckdb-");
        scratch.toFile().deleteOnExit();
        Path kept = Objects.requireNonNullElse(folder, scratch);
        LoadContext context = new LoadContext(
                scratch,
                kept.resolve("copies"),
                new RowStore(inDaemon ? kept : null),
                inDaemon,
                init,
                new S3Buckets(config.s3()),
                demand,
                clock);
        FileTables tables = new FileTables(config.tables(), context);
        open = tables;
        return tables;
    }

    private List<String> inUseOnDisk(BiPredicate<String, FileTable> wanted) {
        return demand.inUse().stream()
                .filter(name -> {
                    FileTable table = Objects.requireNonNull(config.tables().get(name));
                    return !table.isOnS3() && wanted.test(name, table);
                })
                .toList();
    }
}
