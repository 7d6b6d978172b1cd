package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.store.RowStore;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Monitor;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The file tables of every source. */
public final class FileSources {
    private final Map<String, FileSource> byName = new HashMap<>();

    /** @param inDaemon whether what is read is stored with the state, and a line may still be being written */
    public FileSources(Config config, boolean inDaemon, InstantSource clock) {
        config.sources().forEach((name, source) -> {
            if (source.connection().value() instanceof SourceConfig.DuckDb duckDb
                    && !duckDb.tables().isEmpty()) {
                Path folder = inDaemon && config.state().value() instanceof Config.StateFolder state
                        ? RowStore.folderIn(state.folder()).resolve(name)
                        : null;
                byName.put(name, new FileSource(duckDb, inDaemon, folder, clock));
            }
        });
    }

    /** Empty for a source without file tables. */
    public Optional<FileSource> of(String source) {
        return Optional.ofNullable(byName.get(source));
    }

    public Map<String, FileSource> all() {
        return Collections.unmodifiableMap(byName);
    }

    /** @see Demand#willRead */
    public void willRead(Monitor monitor, Instant at, @Nullable Instant start) {
        FileSource source = byName.get(monitor.source());
        if (source != null) {
            source.demand().willRead(monitor, at, start);
        }
    }
}
