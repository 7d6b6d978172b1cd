package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.alerting.daemon.rules.ActiveRules;
import dev.belfry.engine.alerting.daemon.rules.LiveRules;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.sql.Syntax;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the logs every few seconds, whatever their monitors' schedules, since a rotated file may soon be deleted. It
 * also tells the file tables how long their rows are needed.
 */
public final class FileFollowing {
    private static final Duration HORIZON_KEPT = Duration.ofMinutes(1);

    private final Config config;
    private final Sources sources;
    private final LiveRules rules;
    private final Executor aside;
    private final InstantSource clock;
    private final Set<String> beingRead = ConcurrentHashMap.newKeySet();

    /** The sources whose tables have all been read since the start, so that their warnings are known. */
    private final Set<String> known = ConcurrentHashMap.newKeySet();

    private @Nullable ActiveRules horizonRules;
    private Instant horizonAt = Instant.MIN;

    public FileFollowing(Config config, Sources sources, LiveRules rules, Executor aside, InstantSource clock) {
        this.config = config;
        this.sources = sources;
        this.rules = rules;
        this.aside = aside;
        this.clock = clock;
    }

    public void follow() {
        updateHorizons();
        sources.files().all().forEach((source, files) -> {
            List<String> tables = known.contains(source) ? files.logs() : files.inUse();
            if (tables.isEmpty()) {
                known.add(source);
            } else if (beingRead.add(source)) {
                aside.execute(() -> read(source, tables));
            }
        });
    }

    /** By source and table. Empty until they are known, so that a restart ends no warning. */
    public Optional<Map<Key, String>> warnings() {
        if (!known.containsAll(sources.files().all().keySet())) {
            return Optional.empty();
        }
        Map<Key, String> warnings = new LinkedHashMap<>();
        sources.files()
                .all()
                .forEach((source, files) -> files.warnings()
                        .forEach((table, warning) -> warnings.put(
                                Key.of("source", source).with(Key.of("table", table)),
                                config.scrub("table " + table + ": " + warning))));
        return Optional.of(warnings);
    }

    /** Before any table is read, so that none drops the rows of a monitor that has yet to run. */
    public synchronized void updateHorizons() {
        ActiveRules current = rules.current();
        Instant now = clock.instant();
        @SuppressWarnings("ReferenceEquality") // Comparing every monitor would cost more than it saves.
        boolean same = current == horizonRules;
        if (!same || horizonAt.isBefore(now.minus(HORIZON_KEPT))) {
            horizonRules = current;
            horizonAt = now;
            sources.files()
                    .all()
                    .forEach((source, files) -> files.horizon()
                            .keepFor(
                                    current.monitorIndex().all().stream()
                                            .flatMap(monitor -> monitor.what().sidesOf(monitor).stream())
                                            .filter(side -> side.source().equals(source))
                                            .toList(),
                                    current.rules().reports(),
                                    config.retention(),
                                    now));
        }
    }

    private void read(String source, List<String> tables) {
        try {
            for (String table : tables) {
                try {
                    String name = Stream.of(table.split("\\.", -1))
                            .map(Syntax.DUCKDB::quote)
                            .collect(Collectors.joining("."));
                    sources.get(source).query("SELECT 1 FROM " + name + " WHERE false", 0, row -> {});
                } catch (SourceException reportedByItsMonitors) {
                    // They fail in the same way.
                }
            }
            known.add(source);
        } finally {
            beingRead.remove(source);
        }
    }
}
