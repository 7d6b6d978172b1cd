package dev.belfry.engine.alerting.daemon.rules;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.querying.lineage.EdgeOrigin;
import dev.belfry.engine.querying.lineage.Edges;
import dev.belfry.engine.querying.lineage.KnownLineage;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.catalog.Namespace;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.sql.Syntax;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads each source's lineage along with its scheduled runs, and keeps the last good reading of each origin. */
public final class LineageRefresher {
    private static final Logger LOG = LoggerFactory.getLogger(LineageRefresher.class);
    private static final Duration INTERVAL = Duration.ofMinutes(5);
    /** Where a statement may wake a warehouse, or is billed. */
    private static final Duration WAREHOUSE_INTERVAL = Duration.ofHours(6);
    /** A run waits only for the very first reading. After that, the last good one will do. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private record Target(String source, EdgeOrigin origin) {}

    private final Config config;
    private final State state;
    private final Sources sources;
    private final Executor aside;
    private final Map<String, CompletableFuture<Void>> firstReadings = new ConcurrentHashMap<>();
    private final Set<String> beingRead = ConcurrentHashMap.newKeySet();
    /** What each origin was last read at: a manifest's time and size, or the number of an interval. */
    private final Map<Target, String> versionsRead = new ConcurrentHashMap<>();

    public LineageRefresher(Config config, State state, Sources sources, Executor aside) {
        this.config = config;
        this.state = state;
        this.sources = sources;
        this.aside = aside;
    }

    /** @param changed called when the graph, or what is wrong with it, has changed */
    public void refresh(String name, Instant now, Runnable changed) {
        SourceConfig source = config.sources().get(name);
        if (source == null || EdgeOrigin.of(source.lineage()).isEmpty()) {
            return;
        }
        CompletableFuture<Void> first = firstReadings.computeIfAbsent(
                name,
                unused ->
                        new CompletableFuture<Void>().completeOnTimeout(null, PATIENCE.toSeconds(), TimeUnit.SECONDS));
        List<EdgeOrigin> due = EdgeOrigin.of(source.lineage()).stream()
                .filter(origin -> !version(source, origin, now).equals(versionsRead.get(new Target(name, origin))))
                .toList();
        if (!due.isEmpty() && beingRead.add(name)) {
            aside.execute(() -> {
                try {
                    read(source, due, now, changed);
                } finally {
                    beingRead.remove(name);
                    first.complete(null);
                }
            });
        }
        if (known(name).readings().isEmpty()) {
            first.join();
        }
    }

    /** What the operators should hear. */
    public Map<Key, Fault.Finding> findings() {
        Map<Key, Fault.Finding> troubles = new LinkedHashMap<>();
        for (SourceConfig source : config.sources().values()) {
            for (EdgeOrigin origin : EdgeOrigin.of(source.lineage())) {
                KnownLineage.Reading reading = known(source.name()).readings().get(origin);
                if (reading != null && reading.trouble() != null) {
                    String outcome =
                            reading.lastGood().edges().isEmpty() ? "it folds no alerts" : "the last good graph stays";
                    troubles.put(
                            Key.of("source", source.name()).with(Key.of("lineage", origin.toString())),
                            Fault.Finding.of("the lineage of %s cannot be read, so %s: %s"
                                    .formatted(source.name(), outcome, reading.trouble())));
                }
            }
        }
        return troubles;
    }

    private void read(SourceConfig source, List<EdgeOrigin> due, Instant now, Runnable changed) {
        Source database = sources.get(source.name());
        KnownLineage before = known(source.name());
        KnownLineage next = new KnownLineage(namespace(database, before), before.readings());
        Map<Target, String> versions = new LinkedHashMap<>();
        for (EdgeOrigin origin : due) {
            String version = version(source, origin, now);
            Edges lastGood = before.lastGood(origin);
            try {
                Edges edges = origin.read(source.lineage(), database, lastGood, now);
                if (origin == EdgeOrigin.QUERY
                        && edges.edges().isEmpty()
                        && !lastGood.edges().isEmpty()) {
                    throw new IllegalArgumentException("its query suddenly gives no rows");
                }
                next = next.with(origin, new KnownLineage.Reading(edges, null));
            } catch (IllegalArgumentException | SourceException e) {
                LOG.warn("the {} lineage of {} cannot be read: {}", origin, source.name(), e.getMessage());
                // A source that is down has an alert of its own. A manifest that has changed was still being written.
                boolean down =
                        e instanceof SourceException failure && failure.kind() == SourceException.Kind.UNREACHABLE;
                if (down || !version.equals(version(source, origin, now))) {
                    continue;
                }
                next = next.with(origin, new KnownLineage.Reading(lastGood, e.getMessage()));
            }
            versions.put(new Target(source.name(), origin), version);
        }
        KnownLineage read = next;
        if (!read.equals(before)) {
            state.change(handle -> state.lineage().put(source.name(), read));
            changed.run();
        }
        versionsRead.putAll(versions);
    }

    private static Namespace namespace(Source database, KnownLineage before) {
        try {
            return EdgeOrigin.namespace(database);
        } catch (SourceException e) {
            return before.namespace();
        }
    }

    private static String version(SourceConfig source, EdgeOrigin origin, Instant now) {
        if (origin == EdgeOrigin.DBT) {
            File manifest = Objects.requireNonNull(source.lineage().dbt()).toFile();
            return manifest.lastModified() + " " + manifest.length() + " " + manifest.canRead();
        }
        boolean billed = source.syntax() == Syntax.SNOWFLAKE || source.syntax() == Syntax.BIGQUERY;
        return Long.toString(now.getEpochSecond() / (billed ? WAREHOUSE_INTERVAL : INTERVAL).toSeconds());
    }

    private KnownLineage known(String source) {
        return state.lineage().committed().getOrDefault(source, KnownLineage.NONE);
    }
}
