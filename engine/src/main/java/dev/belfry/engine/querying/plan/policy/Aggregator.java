package dev.belfry.engine.querying.plan.policy;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.cells.Cells;
import dev.belfry.engine.querying.plan.cells.MergedCells;
import dev.belfry.engine.querying.plan.cells.RegularGrid;
import dev.belfry.engine.querying.plan.cells.TimeGrid;
import dev.belfry.engine.querying.plan.measure.Formula;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.BadRows;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads every aggregation. Its policy says which spans must be read, and the cache supplies the rest. */
public final class Aggregator {
    private static final Logger LOG = LoggerFactory.getLogger(Aggregator.class);

    private final CellCache cache = new CellCache();

    /** Makes one key's part of a reading from its measures. Null leaves the key out. */
    public interface Value<V> {
        @Nullable
        V of(Key key, @Nullable Object[] measures);
    }

    /**
     * Answers with each key's measures over the whole span. If the cached cells cannot give them exactly, the span is
     * read in one piece.
     */
    public <V> void totals(
            Request<?, Map<Key, V>> request, Aggregation wanted, ReadPolicy policy, Batch batch, Value<V> value) {
        Runnable plainly = () -> cells(
                request,
                wanted,
                ReadPolicy.FRESH,
                batch,
                (before, held) -> request.answer(Objects.requireNonNull(totals(wanted, held, value))));
        buckets(request, wanted, policy, batch, plainly, (before, held) -> {
            Map<Key, V> totals = totals(wanted, held, value);
            if (totals == null) {
                plainly.run();
            } else {
                request.answer(totals);
            }
        });
    }

    /**
     * Gives {@code answer} what was cached before, and what is cached now. Any failure, even one in {@code answer},
     * fails the request.
     */
    public void cells(
            Request<?, ?> request, Aggregation wanted, ReadPolicy policy, Batch batch, BiConsumer<Held, Held> answer) {
        new PendingRead(request, wanted, policy, batch, null, answer).start();
    }

    /** As {@link #cells}, but runs {@code otherwise} if regular buckets cannot be read or merged. */
    public void buckets(
            Request<?, ?> request,
            Aggregation wanted,
            ReadPolicy policy,
            Batch batch,
            Runnable otherwise,
            BiConsumer<Held, Held> answer) {
        new PendingRead(request, wanted, policy, batch, otherwise, answer).start();
    }

    public Held held(Aggregation wanted, ReadPolicy policy) {
        return cache.get(CellCache.Topic.of(wanted, policy), wanted.table().monitor());
    }

    /** Null if only the database can work out some value. */
    private static <V> @Nullable Map<Key, V> totals(Aggregation wanted, Held held, Value<V> value) {
        Cells cells = held.cells();
        Span span = wanted.span();
        boolean regular = held.grid() instanceof RegularGrid;
        MergedCells merged = regular && wanted.kind() == Aggregation.Kind.TOTALS
                ? wanted.merged(cells).orElseThrow()
                : null;
        Map<Key, V> totals = new LinkedHashMap<>();
        for (int key = 0; key < cells.keys().size(); key++) {
            @Nullable Object[] measures;
            if (merged != null) {
                measures = merged.values(key, span.startMicros(), span.endMicros());
            } else {
                int last = (regular ? cells.firstFrom(key, span.endMicros()) : cells.first(key + 1)) - 1;
                boolean within = last >= cells.first(key)
                        && (!regular || span.contains((Instant) Objects.requireNonNull(cells.value(last, 0))));
                measures = within ? cells.values(last) : null;
            }
            if (measures != null && Arrays.asList(measures).contains(Formula.UNDECIDED)) {
                return null;
            }
            V own = measures == null ? null : value.of(cells.keys().get(key), measures);
            if (own != null) {
                totals.put(cells.keys().get(key), own);
            }
        }
        WatchedKeys.requireFewEnough(totals.size());
        return totals;
    }

    /** One aggregation, from its plan to its answer. */
    private final class PendingRead {
        private final Request<?, ?> request;
        private final Aggregation wanted;
        private final ReadPolicy policy;
        private final Batch batch;
        private final @Nullable Runnable otherwise;
        private final BiConsumer<Held, Held> answer;
        private final MonitorTable table;
        private final CellCache.@Nullable Topic topic;
        private final Held before;
        private @Nullable Cells read;
        private int awaited;

        PendingRead(
                Request<?, ?> request,
                Aggregation wanted,
                ReadPolicy policy,
                Batch batch,
                @Nullable Runnable otherwise,
                BiConsumer<Held, Held> answer) {
            this.request = request;
            this.wanted = wanted;
            this.policy = policy;
            this.batch = batch;
            this.otherwise = otherwise;
            this.answer = answer;
            this.table = wanted.table();
            this.topic = policy.equals(ReadPolicy.FRESH) ? null : CellCache.Topic.of(wanted, policy);
            this.before = topic == null ? Held.NOTHING : cache.get(topic, table.monitor());
        }

        void start() {
            ReadPolicy.Plan plan = policy.plan(wanted, before);
            if (plan == null) {
                read(ReadPolicy.Plan.afresh(wanted), false);
            } else if (!plan.reads().isEmpty()) {
                read(plan, true);
            } else {
                if (!policy.equals(before.by())) {
                    hold(before.usedBy(policy));
                }
                answer(before);
            }
        }

        private synchronized void read(ReadPolicy.Plan plan, boolean holds) {
            List<Aggregation> reads =
                    plan.reads().stream().flatMap(PendingRead::inOrder).toList();
            awaited = reads.size();
            reads.forEach(read -> batch.add(
                    read,
                    plan.enough(),
                    cells -> request.attempt(() -> take(plan, holds, cells)),
                    cause -> request.attempt(() -> fail(plan, cause))));
        }

        /** In an hour that the clocks repeat, the greatest time is not the newest. */
        private static Stream<Aggregation> inOrder(Aggregation read) {
            return read.kind() == Aggregation.Kind.NEWEST && read.grid().equals(TimeGrid.Whole.SPAN)
                    ? read.table().time().ordered(read.span()).stream().map(read::over)
                    : Stream.of(read);
        }

        private synchronized void take(ReadPolicy.Plan plan, boolean holds, Cells cells) {
            Cells fresh = read == null ? cells : read.replaced((start, next) -> true, cells);
            read = fresh;
            if (--awaited != 0) {
                return;
            }
            if (plan.enough() != null && fresh.size() == 0) {
                read(ReadPolicy.Plan.afresh(wanted), holds);
                return;
            }
            Held after = before.after(policy, plan, fresh);
            if (after.grid() instanceof RegularGrid && !merges(after.cells())) {
                fail(plan, new IllegalStateException("only the database can put its buckets together"));
                return;
            }
            if (holds) {
                hold(policy.review(wanted, before, after));
            }
            answer(after);
        }

        private boolean merges(Cells cells) {
            return wanted.kind() == Aggregation.Kind.NEWEST
                    ? !MergedCells.hasLookalikes(cells.keys())
                    : wanted.merged(cells).isPresent();
        }

        private synchronized void fail(ReadPolicy.Plan plan, RuntimeException cause) {
            if (awaited < 0) {
                return;
            }
            awaited = -1;
            if (otherwise == null
                    || !(plan.reads().get(0).grid() instanceof RegularGrid)
                    || SourceException.is(cause, SourceException.Kind.UNREACHABLE, SourceException.Kind.LOCKED)) {
                request.fail(cause);
                return;
            }
            LOG.debug("reading {} without buckets: {}", table.monitor().id(), cause.getMessage());
            hold(before.failed(table.at()));
            otherwise.run();
        }

        private void hold(Held held) {
            if (topic != null) {
                cache.put(topic, table.monitor(), held);
            }
        }

        private void answer(Held held) {
            BadRows.newestIn(table, wanted.span()).ifPresent(request::skip);
            answer.accept(before, held);
        }
    }
}
