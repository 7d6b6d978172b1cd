package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.history.History;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.PeriodValue;
import dev.belfry.engine.querying.criteria.series.Periods;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.cells.Cells;
import dev.belfry.engine.querying.plan.cells.PeriodGrid;
import dev.belfry.engine.querying.plan.policy.Aggregator;
import dev.belfry.engine.querying.plan.policy.ClosedPeriods;
import dev.belfry.engine.querying.plan.policy.Held;
import dev.belfry.engine.querying.plan.policy.Policies;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.rules.model.Key;
import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads a measure by key and period. */
record PeriodMeasures(Aggregator aggregator, Policies policies) {
    void read(Request<HistoryNeed.Measures, History> request, MonitorTable table, Batch batch) {
        HistoryNeed.Measures need = request.need();
        Periods periods = new Periods(need.criterion().per(), table.monitor().timezone());
        if (table.time().kind() == Column.Kind.DATE && !periods.areWholeDays()) {
            throw new IllegalArgumentException("`time` is a date, so `per` must be whole days, such as 1d");
        }
        Span span = new Span(periods.startOf(need.from()), need.until());
        Aggregation wanted =
                Aggregates.of(table, span, need.criterion().measure()).over(new PeriodGrid(periods), List.of(span));
        aggregator.cells(
                request,
                wanted,
                new ClosedPeriods(need.freshFrom(), policies.replayOf(table), policies.quietPeriodOf(table)),
                batch,
                (before, held) -> request.answer(held.cells()
                        .view(List.of(table.monitor(), held.span()), () -> history(need, wanted, periods, held))));
    }

    private static History history(HistoryNeed.Measures need, Aggregation wanted, Periods periods, Held held) {
        Cells cells = held.cells();
        ClosedPeriods.requireRoom(cells.keys().size(), need.periods());
        NumberedPeriods timeline = new NumberedPeriods(
                periods,
                need.monitor().calendar(),
                Objects.requireNonNull(held.span().start()),
                Objects.requireNonNull(held.span().end()));
        Map<Key, PeriodValue.ByPeriod> values = new LinkedHashMap<>();
        for (int key = 0; key < cells.keys().size(); key++) {
            values.put(
                    cells.keys().get(key),
                    byPeriod(cells, key, timeline, need.criterion().measure()));
        }
        return new History(
                timeline,
                values,
                ambiguousHours(timeline, wanted.table().time()),
                wanted.measures().get(1).isAdditive(),
                Objects.requireNonNull(held.read().start()));
    }

    private static PeriodValue.ByPeriod byPeriod(Cells cells, int key, NumberedPeriods timeline, String measure) {
        int[] places = new int[timeline.size()];
        Arrays.fill(places, -1);
        for (int cell = cells.first(key); cell < cells.first(key + 1); cell++) {
            places[timeline.indexOf(Span.instant(cells.start(cell)))] = cell;
        }
        return period -> places[period] < 0
                ? null
                : new PeriodValue(Aggregates.number(cells.value(places[period], 1), measure)
                        .orElse(null));
    }

    /** The periods within an hour that the column's zone repeats, whose rows cannot be told apart. */
    private static BitSet ambiguousHours(NumberedPeriods timeline, TimeColumn time) {
        BitSet ambiguous = new BitSet();
        for (int period = 0; time.kind() == Column.Kind.WALL_CLOCK && period < timeline.size(); period++) {
            ZoneOffsetTransition change =
                    time.zone().getRules().getTransition(LocalDateTime.ofInstant(timeline.start(period), time.zone()));
            ambiguous.set(
                    period,
                    change != null
                            && timeline.periods()
                                            .length()
                                            .compareTo(change.getDuration().abs())
                                    <= 0);
        }
        return ambiguous;
    }
}
