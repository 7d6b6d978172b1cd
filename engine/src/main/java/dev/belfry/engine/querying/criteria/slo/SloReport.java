package dev.belfry.engine.querying.criteria.slo;

import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Slo;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A freshness objective by key and day, in that order. Days outside the monitor's calendar are left out, as are those
 * of which no minute was sampled. A key includes the monitor's instance.
 */
public record SloReport(Monitor monitor, List<SloDay> days) {
    private static final int MAX_ROWS = 1_000_000;
    private static final int MAX_DAYS = 3_660;

    /** One key over all the days. */
    public record Total(
            Key key, int days, int daysMissed, long minutes, long goodMinutes, long lateRuns, BigDecimal budgetLeft) {
        public BigDecimal share() {
            return BigDecimal.valueOf(goodMinutes).divide(BigDecimal.valueOf(minutes), MathContext.DECIMAL64);
        }

        private static Total of(SloDay day) {
            return new Total(
                    day.key(),
                    1,
                    day.met() ? 0 : 1,
                    day.minutes(),
                    day.goodMinutes(),
                    day.lateRuns(),
                    day.budgetLeft());
        }

        private Total plus(Total other) {
            return new Total(
                    key,
                    days + other.days,
                    daysMissed + other.daysMissed,
                    minutes + other.minutes,
                    goodMinutes + other.goodMinutes,
                    lateRuns + other.lateRuns,
                    budgetLeft.add(other.budgetLeft));
        }
    }

    /** Both days are included. Minutes are sampled up to {@code at}, less the monitor's {@code lag}. */
    public static Inquiry<SloReport> inquire(Monitor monitor, LocalDate first, LocalDate last, Instant at) {
        if (!(monitor.what() instanceof Slo slo)) {
            throw new IllegalArgumentException(monitor.name() + " has no `slo`");
        }
        Instant start = Days.start(first, monitor.timezone());
        Instant end = Days.start(last.plusDays(1), monitor.timezone()).minusNanos(1000);
        Instant through = Collections.min(List.of(at.minus(monitor.which().lag()), end));
        if (through.isBefore(start)) {
            return Inquiry.done(new SloReport(monitor, List.of()));
        }
        if (Duration.between(start, through).toDays() >= MAX_DAYS) {
            throw new IllegalArgumentException("a report spans at most " + Words.count(MAX_DAYS, "day"));
        }
        Instant from = start.minus(slo.freshness());
        return Inquiry.ask(new HistoryNeed.Completions(monitor, from, through, slo.freshness()))
                .then(streaks -> Inquiry.ask(new Need.LastSeen(monitor, new Span(null, from)))
                        .then(older -> keys(monitor, streaks.keySet(), older.keySet())
                                .map(keys -> of(new SloRecord(monitor, slo, through, streaks, older), keys, first))));
    }

    private static SloReport of(SloRecord record, List<Key> keys, LocalDate first) {
        Monitor monitor = record.monitor();
        List<LocalDate> dates = first.datesUntil(LocalDate.ofInstant(record.through(), monitor.timezone())
                        .plusDays(1))
                .filter(date -> Days.counts(monitor.calendar(), date))
                .toList();
        List<SloDay> days = new ArrayList<>();
        for (Key key : keys) {
            days.addAll(record.days(key, dates, monitor.id().instance().with(key)));
            requireFewEnough(days.size());
        }
        return new SloReport(monitor, days);
    }

    public List<Total> totals() {
        Map<Key, Total> totals = new LinkedHashMap<>();
        days.forEach(day -> totals.merge(day.key(), Total.of(day), Total::plus));
        return List.copyOf(totals.values());
    }

    private static Inquiry<List<Key>> keys(Monitor monitor, Set<Key> present, Set<Key> older) {
        Inquiry<Set<Key>> keys = monitor.which().expect() != null
                ? Inquiry.ask(new Need.Expected(monitor))
                : Inquiry.done(Stream.concat(present.stream(), older.stream()).collect(Collectors.toSet()));
        return keys.map(
                all -> all.stream().sorted(Comparator.comparing(Key::toString)).toList());
    }

    private static void requireFewEnough(int rows) {
        if (rows > MAX_ROWS) {
            throw new IllegalArgumentException("the report has more than " + Words.count(MAX_ROWS, "row")
                    + ", one for each key and day, which is the limit; ask for fewer days");
        }
    }
}
