package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.rhythm.Loads;
import dev.belfry.engine.querying.criteria.rhythm.Rhythm;
import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.engine.querying.criteria.series.SeriesStore;
import dev.belfry.engine.querying.criteria.series.SeriesStore.Point;
import dev.belfry.engine.querying.source.catalog.Load;
import dev.belfry.engine.querying.watch.table.Day;
import dev.belfry.engine.querying.watch.table.Growth;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.TableId;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The finished days of one source's tables: when they loaded, how they grew and how large they were. It belongs to the
 * source and not to a monitor, so it outlasts a change of the rules. Not thread-safe.
 */
public final class TableHistory {

    private final SeriesStore store;
    private final ZoneId zone;

    /** A point of this series is the start of a run of loading, and its value the minutes that it went on. */
    private final Pending loads;

    private final Pending growth;
    private final Pending sizes;

    private record Pending(String series, Duration kept, List<Point> points) {
        Pending(String series, Duration kept) {
            this(series, kept, new ArrayList<>());
        }

        void add(TableId table, Instant at, double value) {
            points.add(new Point(keyOf(table), at, value));
        }
    }

    public TableHistory(SeriesStore store, String source, ZoneId zone) {
        this.store = store;
        this.zone = zone;
        this.loads = new Pending("table loads " + source, Rhythm.REACH);
        this.growth = new Pending("table growth " + source + " " + zone.getId(), Growth.REACH);
        this.sizes = new Pending("table rows " + source + " " + zone.getId(), Rhythm.REACH);
    }

    /** It is stored by {@link #flush}. */
    public void add(TableId table, Day day) {
        add(table, day.toLoads());
        sizes.add(table, day.start(), (double) day.lastRows());
        if (!day.disturbed()) {
            growth.add(table, day.start(), (double) day.growth());
        }
    }

    /** Takes in a past that was not seen. Its first day may not be whole, and neither is today. */
    public void add(TableId table, List<Load> past, Instant now) {
        Loads times = new Loads();
        past.forEach(load -> times.add(load.at()));
        add(table, times);
        Map<LocalDate, Long> byDay = past.stream()
                .collect(Collectors.groupingBy(
                        load -> LocalDate.ofInstant(load.at(), zone),
                        Collectors.summingLong(load -> load.added() - load.removed())));
        LocalDate today = LocalDate.ofInstant(now, zone);
        for (LocalDate day = Collections.min(byDay.keySet()).plusDays(1); day.isBefore(today); day = day.plusDays(1)) {
            growth.add(table, Days.start(day, zone), (double) Math.max(0, byDay.getOrDefault(day, 0L)));
        }
    }

    private void add(TableId table, Loads times) {
        times.forEachRun((first, last) -> loads.add(table, first, (double) first.until(last, ChronoUnit.MINUTES)));
    }

    public void flush() {
        for (Pending pending : List.of(loads, growth, sizes)) {
            store.put(pending.series(), List.copyOf(pending.points()), pending.kept());
            pending.points().clear();
        }
    }

    Loads loads(TableId table, Instant until) {
        Loads all = new Loads();
        store.read(
                loads.series(),
                keyOf(table),
                new Span(until.minus(Rhythm.REACH), until),
                point -> all.add(point.at(), point.at().plus(Duration.ofMinutes((long) point.value()))));
        return all;
    }

    /** By the start of each day. */
    Map<Instant, Double> growth(TableId table, Instant until) {
        return read(growth, table, until);
    }

    /** The rows at the end of each day, by its start. */
    public Map<Instant, Double> sizes(TableId table, Instant until) {
        return read(sizes, table, until);
    }

    private Map<Instant, Double> read(Pending series, TableId table, Instant until) {
        Map<Instant, Double> values = new TreeMap<>();
        store.read(
                series.series(),
                keyOf(table),
                new Span(until.minus(series.kept()), until),
                point -> values.put(point.at(), point.value()));
        return values;
    }

    private static Key keyOf(TableId table) {
        return Key.of(TableId.KEY, table.toString());
    }
}
