package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.Windows.Window;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.cells.Cells;
import dev.belfry.engine.querying.plan.cells.MergedCells;
import dev.belfry.engine.querying.plan.measure.Formula;
import dev.belfry.engine.querying.plan.measure.Merging;
import dev.belfry.engine.querying.plan.policy.Aggregator;
import dev.belfry.engine.querying.plan.policy.ChangeTokens;
import dev.belfry.engine.querying.plan.policy.Held;
import dev.belfry.engine.querying.plan.policy.Policies;
import dev.belfry.engine.querying.plan.policy.ReadPolicy;
import dev.belfry.engine.querying.plan.policy.Unchanged;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Judges the windows of earlier runs: from one read of regular buckets where they merge, and else one by one. */
final class EarlierWindows {
    private static final Logger LOG = LoggerFactory.getLogger(EarlierWindows.class);
    private static final Duration PAUSE = Duration.ofDays(1);

    /** Always reads afresh. The cache then keeps no cells, and only remembers when buckets failed. */
    private record UnlessFailed(Aggregation read) implements ReadPolicy {
        @Override
        public Plan plan(Aggregation wanted, Held held) {
            return Plan.afresh(read);
        }

        @Override
        public Held review(Aggregation wanted, Held before, Held after) {
            return before;
        }
    }

    private final Aggregator aggregator;
    private final Policies policies;
    private final Request<Need.Breaches, Map<Key, List<Need.BreachingRuns>>> request;
    private final Need.Breaches need;
    private final MonitorTable table;
    private final Batch batch;
    private final Map<Key, List<Need.BreachingRuns>> breaches = new LinkedHashMap<>();

    EarlierWindows(
            Aggregator aggregator,
            Policies policies,
            Request<Need.Breaches, Map<Key, List<Need.BreachingRuns>>> request,
            MonitorTable table,
            Batch batch) {
        this.aggregator = aggregator;
        this.policies = policies;
        this.request = request;
        this.need = request.need();
        this.table = table;
        this.batch = batch;
    }

    void read() {
        if (table.which().time() == null) {
            readEach();
            return;
        }
        batch.once(
                        List.of(need.windows(), table.time()),
                        () -> WindowGrid.of(need.windows().all(), table.time()))
                .ifPresentOrElse(this::read, this::answer);
    }

    private void read(WindowGrid windows) {
        Span span = windows.hull();
        Aggregation wanted = over(table, span);
        if (!wanted.canMerge()
                || !table.sql().timeVariables().isEmpty()
                || table.time().kind() == Column.Kind.DATE
                || !table.time()
                        .steadyUntil(Objects.requireNonNull(span.start()))
                        .isAfter(span.end())) {
            readEach();
            return;
        }
        BiConsumer<Held, Held> merge = (before, held) -> merge(windows.windows(), wanted, held.cells());
        ChangeTokens.QuietPeriod quiet = policies.quietPeriodOf(table);
        if (quiet != null) {
            // The hourly look and the others share what is held of an unchanged table.
            Aggregation anyLook = wanted.as(Statement.Purpose.LATE_ROWS);
            ReadPolicy unchanged = new Unchanged(
                    quiet, windows.windows().stream().map(Window::span).toList());
            if (unchanged.plan(anyLook, aggregator.held(anyLook, unchanged)) != null) {
                aggregator.buckets(request, anyLook, unchanged, batch, this::readEach, merge);
                return;
            }
        }
        ReadPolicy policy = new UnlessFailed(wanted.over(windows.grid(), windows.spans()));
        if (aggregator.held(wanted, policy).failedWithin(PAUSE, table.at())) {
            readEach();
        } else {
            aggregator.buckets(request, wanted, policy, batch, this::readEach, merge);
        }
    }

    private Aggregation over(MonitorTable rows, Span span) {
        return (need.measure() == null ? Predicates.of(rows, span) : Aggregates.of(rows, span, need.measure()))
                .as(need.windows().everyRun() ? Statement.Purpose.LATE_ROWS : Statement.Purpose.LATE_ROWS_HOURLY);
    }

    private void merge(List<Window> windows, Aggregation wanted, Cells cells) {
        MergedCells merged = wanted.merged(cells).orElseThrow();
        for (int number = 0; number < cells.keys().size(); number++) {
            Key key = cells.keys().get(number);
            @Nullable Object[] last = null;
            Severity severity = severity(key, null);
            for (Window window : windows) {
                @Nullable
                Object[] values = merged.values(
                        number, window.span().startMicros(), window.span().endMicros());
                if (values != last) {
                    severity = severity(key, values);
                    last = values;
                }
                if (severity != null) {
                    add(key, window, values);
                }
            }
            merged.forget(number);
        }
        Set<Key> rowless = new LinkedHashSet<>(need.watched());
        cells.keys().forEach(rowless::remove);
        rowless.stream()
                .filter(key -> severity(key, null) != null)
                .forEach(key -> windows.forEach(window -> add(key, window, null)));
        answer();
    }

    private void answer() {
        if (table.sql().readsClock() && !breaches.isEmpty()) {
            batch.alone(request, this::trueAtTheirTime);
        } else {
            request.answer(breaches);
        }
    }

    /**
     * SQL that reads the clock can find an old window in breach now that was not then, as with {@code started < now() -
     * interval '1 hour'}. So a breach must also hold with the clock of its first or its last run.
     */
    private Map<Key, List<Need.BreachingRuns>> trueAtTheirTime() {
        Map<Instant, Span> windows = new HashMap<>();
        Stream.concat(need.windows().all().stream(), need.windows().covering().stream())
                .forEach(window -> windows.put(window.run(), window.span()));
        Map<Instant, Set<Key>> byRun = new HashMap<>();
        Function<Instant, Set<Key>> read = run -> {
            MonitorTable then =
                    new MonitorTable(table.monitor(), table.session().asOf(run));
            try {
                Span window = then.window(Objects.requireNonNull(windows.get(run)));
                return inBreach(batch.readNow(over(then, window))).keySet();
            } catch (RuntimeException e) {
                leaveOut(e);
                return Set.of();
            }
        };
        breaches.forEach((key, own) -> own.removeIf(breach -> Stream.of(breach.first(), breach.last())
                .noneMatch(run -> byRun.computeIfAbsent(run, read).contains(key))));
        breaches.values().removeIf(List::isEmpty);
        return breaches;
    }

    /** Each takes a SELECT of its own, so only as many are read as cover every row. */
    private void readEach() {
        List<Window> windows = need.windows().covering();
        Map<Integer, Map<Key, Optional<@Nullable Object[]>>> found = new ConcurrentSkipListMap<>();
        for (int i = 0; i < windows.size(); i++) {
            int place = i;
            Consumer<Map<Key, Optional<@Nullable Object[]>>> take = own -> {
                synchronized (found) {
                    found.put(place, own);
                    if (found.size() == windows.size()) {
                        found.forEach((each, keys) ->
                                keys.forEach((key, values) -> add(key, windows.get(each), values.orElse(null))));
                        answer();
                    }
                }
            };
            batch.add(
                    over(table, table.window(windows.get(i).span())),
                    null,
                    cells -> request.attempt(() -> take.accept(inBreach(cells))),
                    cause -> {
                        leaveOut(cause);
                        take.accept(Map.of());
                    });
        }
    }

    /** The present window matters more than the earlier ones, so it is judged even if one of them cannot be read. */
    private void leaveOut(RuntimeException cause) {
        if (SourceException.is(cause, SourceException.Kind.UNREACHABLE, SourceException.Kind.LOCKED)) {
            request.fail(cause);
        }
        LOG.warn("{}: cannot judge an earlier window: {}", table.monitor().id(), cause.getMessage());
    }

    private Map<Key, Optional<@Nullable Object[]>> inBreach(Cells cells) {
        Map<Key, Optional<@Nullable Object[]>> keys = new LinkedHashMap<>();
        need.watched().forEach(key -> keys.put(key, Optional.empty()));
        cells.forEach((key, cell) -> keys.put(key, Optional.of(cells.values(cell))));
        keys.entrySet().removeIf(each -> severity(each.getKey(), each.getValue().orElse(null)) == null);
        return keys;
    }

    /** A value that merging leaves undecided is at its limit, and so is not past it. */
    private @Nullable Severity severity(Key key, @Nullable Object @Nullable [] values) {
        boolean unknown = values == null ? !need.watched().contains(key) : Formula.UNDECIDED.equals(values[1]);
        return unknown ? null : need.severity().apply(value(values));
    }

    private @Nullable Number value(@Nullable Object @Nullable [] values) {
        if (values == null) {
            return need.overNoRows();
        }
        return need.measure() == null
                ? (Number) values[0]
                : Aggregates.number(values[1], need.measure()).orElse(null);
    }

    private void add(Key key, Window window, @Nullable Object @Nullable [] values) {
        List<Need.BreachingRuns> own = breaches.computeIfAbsent(key, unused -> new ArrayList<>());
        Number value = value(values);
        Instant newest = need.measure() == null && values != null ? (Instant) values[1] : null;
        Need.BreachingRuns last = own.isEmpty() ? null : own.get(own.size() - 1);
        if (last != null
                && last.after().equals(window.run())
                && need.severity().apply(last.value()) == need.severity().apply(value)) {
            Number kept = need.measure() == null ? (Number) Merging.merged("max", last.value(), value) : last.value();
            own.set(
                    own.size() - 1,
                    new Need.BreachingRuns(last.before(), last.first(), window.run(), window.after(), kept, newest));
        } else {
            own.add(new Need.BreachingRuns(window.before(), window.run(), window.run(), window.after(), value, newest));
        }
    }
}
