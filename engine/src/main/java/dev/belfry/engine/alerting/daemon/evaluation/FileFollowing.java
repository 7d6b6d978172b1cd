package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.daemon.rules.ActiveRules;
import dev.belfry.engine.alerting.daemon.rules.LiveRules;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.TableId;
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
import org.jspecify.annotations.Nullable;

/**
 * Reads the logs every few seconds, whatever their monitors' schedules, since a rotated file may soon be deleted. It
 * also tells the file tables how long their rows are needed.
 */
public final class FileFollowing {
    private static final Duration DEMAND_KEPT = Duration.ofMinutes(1);

    /** Less than dbt takes to start, so that no command's results are overwritten unread. */
    private static final Duration BETWEEN_DBT_READS = Duration.ofSeconds(1);

    private record Read(String source, List<String> tables) {}

    private final Config config;
    private final Sources sources;
    private final LiveRules rules;
    private final Executor aside;
    private final InstantSource clock;
    private final Set<Read> underWay = ConcurrentHashMap.newKeySet();

    /** The sources whose tables have all been read since the start, so that their warnings are known. */
    private final Set<String> known = ConcurrentHashMap.newKeySet();

    private @Nullable ActiveRules demandRules;
    private Instant demandAt = Instant.MIN;
    private volatile Instant nextDbtRead = Instant.MIN;

    public FileFollowing(Config config, Sources sources, LiveRules rules, Executor aside, InstantSource clock) {
        this.config = config;
        this.sources = sources;
        this.rules = rules;
        this.aside = aside;
        this.clock = clock;
    }

    public void follow() {
        updateDemand();
        sources.files()
                .all()
                .forEach((source, files) -> start(
                        new Read(
                                source,
                                known.contains(source)
                                        ? files.logs()
                                        : files.demand().inUse()),
                        () -> known.add(source)));
    }

    /** To be called several times a second. */
    public void followDbt() {
        Instant now = clock.instant();
        if (!now.isBefore(nextDbtRead)) {
            nextDbtRead = now.plus(BETWEEN_DBT_READS);
            sources.files().all().forEach((source, files) -> start(new Read(source, files.dbtResults()), () -> {}));
        }
    }

    /** By source and table. Empty until they are known, so that a restart ends no warning. */
    public Optional<Map<Key, Fault.Finding>> warnings() {
        if (!known.containsAll(sources.files().all().keySet())) {
            return Optional.empty();
        }
        Map<Key, Fault.Finding> warnings = new LinkedHashMap<>();
        sources.files()
                .all()
                .forEach((source, files) -> files.warnings()
                        .forEach((table, warning) -> warnings.put(
                                Key.of("source", source).with(Key.of("table", table)),
                                Fault.Finding.of(config.scrub("table " + table + ": " + warning)))));
        return Optional.of(warnings);
    }

    /** Before any table is read, so that none drops the rows of a monitor that has yet to run. */
    public synchronized void updateDemand() {
        ActiveRules current = rules.current();
        Instant now = clock.instant();
        @SuppressWarnings("ReferenceEquality") // Comparing every monitor would cost more than it saves.
        boolean same = current == demandRules;
        if (!same || demandAt.isBefore(now.minus(DEMAND_KEPT))) {
            demandRules = current;
            demandAt = now;
            sources.files()
                    .all()
                    .forEach((source, files) -> files.demand()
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

    private void start(Read read, Runnable afterwards) {
        if (read.tables().isEmpty()) {
            afterwards.run();
        } else if (underWay.add(read)) {
            aside.execute(() -> {
                try {
                    read.tables().forEach(table -> catchUp(read.source(), table));
                    afterwards.run();
                } finally {
                    underWay.remove(read);
                }
            });
        }
    }

    /** A file table reads what is new before any statement that names it. */
    private void catchUp(String source, String table) {
        try {
            String name = TableId.of(table.split("\\.", -1)).spelled(Syntax.DUCKDB::quote);
            sources.get(source).query("SELECT 1 FROM " + name + " WHERE false", 0, row -> {});
        } catch (SourceException reportedByItsMonitors) {
            // They fail in the same way.
        }
    }
}
