package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.history.SnapshotNeed;
import dev.belfry.engine.querying.criteria.rhythm.LearnedFreshnessCheck;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.learned.RhythmCache;
import dev.belfry.engine.querying.plan.learned.Snapshots;
import dev.belfry.engine.querying.plan.policy.Aggregator;
import dev.belfry.engine.querying.plan.policy.ChangeTokens;
import dev.belfry.engine.querying.plan.policy.Policies;
import dev.belfry.engine.querying.plan.policy.ReadAhead;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.watch.WatchNeed;
import dev.belfry.engine.querying.watch.Watcher;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.MonitorId;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The reader for each kind of need. They share one cache, so make one and keep it. */
public final class Readers {
    private final Map<Class<?>, Reader<?, ?>> byNeed = new HashMap<>();
    private final Aggregator aggregator = new Aggregator();
    private final JavaPredicates java;
    private final Policies policies;

    public static Readers of(JavaPredicates java) {
        return new Readers(java, null);
    }

    /** For stepping through the past, over tables that do not change meanwhile. Rows for {@code show} are not read. */
    public static Readers replaying(JavaPredicates java, ReadAhead replay) {
        return new Readers(java, replay);
    }

    private Readers(JavaPredicates java, @Nullable ReadAhead replay) {
        this.java = java;
        this.policies = new Policies(replay);
        NewestRows newest = new NewestRows(aggregator, policies);
        Predicates predicates = new Predicates(aggregator, policies);
        add(Need.Newest.class, newest::newest);
        add(Need.LastSeen.class, newest::lastSeen);
        add(Need.Aggregate.class, new Aggregates(aggregator, policies)::byKey);
        add(Need.OverNoRows.class, onceInAReplay(Aggregates::overNoRows));
        add(Need.Matches.class, predicates::matches);
        add(Need.Latest.class, predicates::latest);
        add(
                Need.Breaches.class,
                (request, table, batch) -> new EarlierWindows(aggregator, policies, request, table, batch).read());
        add(Need.Lateness.class, new RowLateness(aggregator, policies)::read);
        add(Need.Expected.class, onceInAReplay(ExpectedKeys::read));
        add(Need.Samples.class, replay == null ? Samples::read : (request, table, batch) -> request.answer(Map.of()));
        add(HistoryNeed.Measures.class, new PeriodMeasures(aggregator, policies)::read);
        add(HistoryNeed.Completions.class, new Completions(aggregator, policies)::read);
        add(HistoryNeed.Columns.class, onceInAReplay(ColumnReader::read));
        RhythmCache rhythms = new RhythmCache();
        add(
                LearnedFreshnessCheck.Rhythms.class,
                (request, table, batch) -> request.answer(rhythms.read(request.need(), table)));
        with(Snapshots.inMemory());
        add(
                WatchNeed.class,
                (request, table, batch) -> request.fail(new IllegalArgumentException(
                        "`watch` reads the catalog, which has no past; try it with `belfry test`")));
    }

    /** Lets {@code watch} monitors read catalogs. */
    public Readers with(Watcher watcher) {
        return add(
                WatchNeed.class, (request, table, batch) -> batch.alone(request, () -> watcher.judge(request.need())));
    }

    /** Leaves alone the tables whose tokens have not moved. */
    public Readers with(ChangeTokens tokens) {
        policies.trust(tokens);
        return this;
    }

    /** Where the monitors that have no {@code time} get their history. */
    public Readers with(Snapshots snapshots) {
        return add(
                SnapshotNeed.class, (request, table, batch) -> request.answer(snapshots.read(request.need(), table)));
    }

    public <N extends Need<R>, R> Readers add(Class<N> need, Reader<N, R> reader) {
        byNeed.put(need, reader);
        return this;
    }

    JavaPredicates java() {
        return java;
    }

    Policies policies() {
        return policies;
    }

    @SuppressWarnings("unchecked") // add() pairs each class with a reader of that class
    <N extends Need<R>, R> void arrange(Request<N, R> request, MonitorTable table, Batch batch) {
        Class<?> need = request.need().getClass();
        ((Reader<N, R>) Objects.requireNonNull(byNeed.get(need), need::getName)).arrange(request, table, batch);
    }

    /** For a need whose reading does not depend on the time of the evaluation. */
    private <N extends Need<R>, R> Reader<N, R> onceInAReplay(Reader<N, R> reader) {
        Map<MonitorId, Request<N, R>> first = new ConcurrentHashMap<>();
        return (request, table, batch) -> {
            Request<N, R> earlier = policies.replayOf(table) == null
                    ? null
                    : first.putIfAbsent(table.monitor().id(), request);
            if (earlier == null) {
                reader.arrange(request, table, batch);
            } else {
                request.answerWith(earlier::reading);
            }
        };
    }
}
