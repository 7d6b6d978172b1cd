package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.follow.DiskFollower;
import dev.belfry.engine.querying.source.files.follow.Found;
import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The file tables of one source, as the rest of Belfry sees them. It outlasts any one DuckDB, and opens none. */
public final class FileSource {
    /**
     * How the daemon keeps what it has read.
     *
     * @param folder null on a node of a cluster, which has no state folder and starts anew each time
     */
    public record Keeping(@Nullable Path folder) {}

    private static final Pattern PARQUET = Pattern.compile("(?i).*\\.(parquet|parq|pq)");

    private final SourceConfig.DuckDb config;
    private final @Nullable Keeping keeping;
    private final InstantSource clock;
    private final Horizon horizon;
    private volatile @Nullable FileTables open;

    /** @param keeping null for a command */
    public FileSource(SourceConfig.DuckDb config, @Nullable Keeping keeping, InstantSource clock) {
        this.config = config;
        this.keeping = keeping;
        this.clock = clock;
        this.horizon = new Horizon(config.tables().keySet(), config.init() != null, clock);
    }

    public static boolean isParquet(String path) {
        return PARQUET.matcher(path).matches();
    }

    public Set<String> names() {
        return config.tables().keySet();
    }

    public Horizon horizon() {
        return horizon;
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

    /** The tables that the daemon's monitors and reports read. */
    public List<String> inUse() {
        return names().stream().filter(horizon::isReadByDaemon).toList();
    }

    /** Those of them that are written as logs on disk. */
    public List<String> logs() {
        FileTables tables = open;
        return inUse().stream()
                .filter(name -> {
                    FileTable table = Objects.requireNonNull(config.tables().get(name));
                    return !table.isOnS3()
                            && (DiskFollower.isNamedAsLog(table, table.path())
                                    || (tables != null && tables.isWrittenAsLog(name)));
                })
                .toList();
    }

    /** For each table that leaves something out, what that is. */
    public Map<String, String> warnings() {
        FileTables tables = open;
        return tables == null ? Map.of() : tables.warnings();
    }

    /** @param init the set-up SQL, whose views may read tables that a statement does not name */
    public FileTables open(String init) throws IOException {
        FileTables tables = new FileTables(config, keeping, horizon, clock, init);
        open = tables;
        return tables;
    }
}
