package dev.belfry.engine.querying.plan.history;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.plan.read.Reader;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.session.Table;
import java.time.Instant;
import java.util.function.BiFunction;

/** Registers a reader for each {@link HistoryNeed}. */
public final class HistoryReaders {
    private HistoryReaders() {}

    /** For tables that are still being written. */
    public static Readers live(Readers readers) {
        return add(readers, new ReplayHorizon(null));
    }

    /** For stepping through the past up to an instant: whole spans are read ahead, and nothing is read twice. */
    public static Readers replaying(Readers readers, Instant until) {
        return add(readers, new ReplayHorizon(until));
    }

    private static Readers add(Readers readers, ReplayHorizon horizon) {
        return readers.add(HistoryNeed.Measures.class, alone(new Measures(horizon)::read))
                .add(HistoryNeed.Completions.class, alone(new Completions(horizon)::read))
                .add(HistoryNeed.Earlier.class, alone(new EarlierRows(horizon)::read))
                .add(HistoryNeed.Columns.class, alone(new ColumnReader(horizon)::read));
    }

    private static <N extends Need<R>, R> Reader<N, R> alone(BiFunction<N, Table, R> read) {
        return (request, table, batch) -> batch.alone(request, () -> read.apply(request.need(), table));
    }
}
