package dev.belfry.engine.querying.plan.policy;

import dev.belfry.engine.querying.plan.cells.MergedCells;
import dev.belfry.engine.querying.plan.measure.MeasureSql;
import dev.belfry.engine.querying.plan.sql.MonitorSql;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.catalog.Catalog;
import dev.belfry.engine.querying.source.catalog.Catalogs;
import dev.belfry.engine.querying.source.catalog.ChangeToken;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.support.Caches;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows, from the catalogs' change tokens, which monitors' tables have not changed since they were read. Thread-safe. */
public final class ChangeTokens {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeTokens.class);

    /**
     * A token is trusted until the clock next reaches a multiple of this, so that all tables are confirmed in one
     * wake-up of the warehouse.
     */
    public static final Duration TRUSTED = Duration.ofHours(6);

    /** More often than this, asking for the token would be a load of its own. */
    private static final Duration SHORTEST_INTERVAL = Duration.ofMinutes(1);

    private static final Duration SHORTEST_WITH_LATE_TOKEN = Duration.ofMinutes(5);

    /**
     * A time during which a table's token has not moved, so that what was read of it stays true.
     *
     * @param number unique to this period
     * @param since the evaluation with which it began
     */
    public record QuietPeriod(long number, Instant since) {}

    /**
     * @param at the evaluation that last asked
     * @param moves how many evaluations in a row have found the token moved
     */
    private record Seen(Which.From table, ChangeToken token, QuietPeriod quiet, Instant at, int moves) {}

    private final Sources sources;
    private final Map<String, Optional<Catalog>> catalogs = new ConcurrentHashMap<>();
    private final Map<MonitorId, Seen> seen = Caches.whileUsed();
    private final AtomicLong periods = new AtomicLong();

    public ChangeTokens(Sources sources) {
        this.sources = sources;
    }

    /** Whether the monitor's own table and the time are all that its verdicts depend on. */
    private static boolean suits(Monitor monitor, Syntax syntax, Duration tokenDelay, Instant at) {
        Which which = monitor.which();
        Criterion what = monitor.what();
        Duration interval = Duration.between(
                monitor.schedule().latest(at), monitor.schedule().next(at));
        return which.from() instanceof Which.Table
                && what.code() == null
                && interval.compareTo(tokenDelay.isZero() ? SHORTEST_INTERVAL : SHORTEST_WITH_LATE_TOKEN) >= 0
                && MonitorSql.of(monitor, syntax).steady();
    }

    /** Whether the monitor sends nothing while its table's token stays as it is, supposing that the table has one. */
    public static boolean wouldRest(Monitor monitor, Source source, Instant at) {
        Criterion what = monitor.what();
        Syntax syntax = source.dialect().syntax();
        String measure = what.measure();
        return !what.appliesCalendar()
                && !what.scoresDays()
                && (measure == null
                        || what.window() == null
                        || MergedCells.suits(List.of(MeasureSql.of(syntax, measure))))
                && Catalogs.of(source)
                        .flatMap(Catalog::tokenDelay)
                        .filter(delay -> suits(monitor, syntax, delay, at))
                        .isPresent();
    }

    /** Call it before the monitors' tables are read, so that a write in between moves the next token. */
    public void ask(List<Monitor> due, Instant at) {
        List<Monitor> sides = due.stream()
                .flatMap(monitor -> monitor.what().sidesOf(monitor).stream())
                .toList();
        Lists.grouped(sides, Monitor::source)
                .forEach((source, monitors) -> catalogs.computeIfAbsent(
                                source,
                                name -> Catalogs.of(sources.get(name))
                                        .filter(catalog -> catalog.tokenDelay().isPresent()))
                        .ifPresent(catalog ->
                                ask(catalog, sources.get(source).dialect().syntax(), monitors, at)));
    }

    /** Null if the table has no token, or is written so often that it is not worth holding its rows. */
    public @Nullable QuietPeriod quietPeriodOf(Monitor monitor) {
        Seen last = seen.get(monitor.id());
        return last != null
                        && last.moves() < 2
                        && last.table().equals(monitor.which().from())
                ? last.quiet()
                : null;
    }

    /** When the table was last really read, if the evaluation at this instant relied on its token. */
    public Optional<Instant> reliedOn(Monitor monitor, Instant at) {
        return monitor.what().sidesOf(monitor).stream()
                .flatMap(side -> Stream.ofNullable(seen.get(side.id())))
                .filter(last -> last.at().equals(at) && last.quiet().since().isBefore(at))
                .map(last -> last.quiet().since())
                .findFirst();
    }

    /** The monitor's next evaluation reads its table. */
    public void distrust(Monitor monitor, Instant at) {
        for (Monitor side : monitor.what().sidesOf(monitor)) {
            Seen last = seen.get(side.id());
            if (last != null) {
                seen.put(side.id(), new Seen(last.table(), last.token(), begin(at), at, last.moves()));
            }
        }
    }

    private void ask(Catalog catalog, Syntax syntax, List<Monitor> monitors, Instant at) {
        Map<Boolean, List<Monitor>> bySuiting = Lists.grouped(
                monitors, monitor -> suits(monitor, syntax, catalog.tokenDelay().orElseThrow(), at));
        bySuiting.getOrDefault(false, List.of()).forEach(monitor -> seen.remove(monitor.id()));
        Map<TableId, List<Monitor>> byTable = Lists.grouped(
                bySuiting.getOrDefault(true, List.of()),
                monitor -> Names.tableId(syntax, monitor.which().from().sql()));
        Map<TableId, ChangeToken> tokens = byTable.isEmpty() ? Map.of() : tokens(catalog, byTable);
        byTable.forEach((table, readers) -> readers.forEach(monitor -> note(monitor, tokens.get(table), at)));
    }

    /** Without them the tables are read, and that shows any fault of the source. */
    private static Map<TableId, ChangeToken> tokens(Catalog catalog, Map<TableId, List<Monitor>> byTable) {
        try {
            return catalog.tokens(byTable.keySet());
        } catch (SourceException e) {
            LOG.debug("no change tokens: {}", e.getMessage());
            return Map.of();
        }
    }

    private void note(Monitor monitor, @Nullable ChangeToken token, Instant at) {
        if (token == null) {
            seen.remove(monitor.id());
            return;
        }
        Which.From table = monitor.which().from();
        Seen last = seen.get(monitor.id());
        if (last == null || !last.table().equals(table)) {
            seen.put(monitor.id(), new Seen(table, token, begin(at), at, 1));
        } else if (!last.token().equals(token)) {
            seen.put(monitor.id(), new Seen(table, token, begin(at), at, Math.min(2, last.moves() + 1)));
        } else {
            boolean expired = part(last.quiet().since()) != part(at) || last.moves() > 1;
            seen.put(monitor.id(), new Seen(table, token, expired ? begin(at) : last.quiet(), at, 0));
        }
    }

    private QuietPeriod begin(Instant at) {
        return new QuietPeriod(periods.incrementAndGet(), at);
    }

    private static long part(Instant time) {
        return Math.floorDiv(time.getEpochSecond(), TRUSTED.toSeconds());
    }
}
