package dev.belfry.engine.querying.source.files;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.model.Which;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the monitors need of each table of a source. Until they have said, every row is needed. */
public final class Demand {
    /** Rows that come up to a day late are still judged, and a day more covers the schedule and the zone. */
    private static final Duration MARGIN = Duration.ofDays(2);

    /** The rows that a backtest from the console has asked for are kept this long. */
    private static final Duration ASKED_FOR_LASTS = Duration.ofMinutes(15);

    private static final Pattern SUBQUERY = Pattern.compile("(?i)\\bfrom\\b");

    /**
     * What is needed of one table.
     *
     * @param since from when rotated files and date folders are read
     * @param keptSince from when the rows of files that have gone are kept
     * @param byTime whether the daemon reads it, and only by a time column
     * @param zone of its times that have no offset
     */
    record Use(Instant since, Instant keptSince, boolean byTime, ZoneId zone) {}

    /**
     * How monitors or reports read one table.
     *
     * @param span how far back they read, apart from those that read every row
     */
    private record Reads(Duration span, boolean everyRow, boolean byTime, ZoneId zone) {
        static final Reads WHOLE = new Reads(Duration.ZERO, true, false, ZoneOffset.UTC);

        Reads and(Reads other) {
            return new Reads(
                    Collections.max(List.of(span, other.span)),
                    everyRow || other.everyRow,
                    byTime && other.byTime,
                    named(zone, other.zone));
        }

        Instant since(Instant now) {
            return everyRow ? Instant.EPOCH : now.minus(span);
        }
    }

    private record Asked(Instant since, ZoneId zone, Instant at) {}

    private final Map<String, Pattern> tables = new HashMap<>();
    private final boolean hasViews;
    private final InstantSource clock;
    private final Cache<Monitor, Map<String, Reads>> reads =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();
    private final Map<String, Asked> asked = new ConcurrentHashMap<>();
    private final Map<String, Use> byDaemon = new ConcurrentHashMap<>();
    private volatile List<String> inUse = List.of();

    /** @param hasViews whether set-up SQL may have made views, through which a monitor reads tables that it does not name */
    Demand(Set<String> names, boolean hasViews, InstantSource clock) {
        this.hasViews = hasViews;
        this.clock = clock;
        names.forEach(name -> tables.put(name, DuckDbStatements.mention(name.substring(name.lastIndexOf('.') + 1))));
    }

    /**
     * The monitor is about to be evaluated as of this time.
     *
     * @param start of the rows that it asks for now, which after downtime lies further back than it usually reads
     */
    void willRead(Monitor monitor, Instant at, @Nullable Instant start) {
        reads.get(monitor, this::readsOf).forEach((table, read) -> {
            Instant since = start == null ? read.since(at) : Collections.min(List.of(read.since(at), start));
            asked.merge(table, new Asked(since, read.zone(), clock.instant()), (old, fresh) -> {
                Asked furthest = old.since().isBefore(since) ? old : fresh;
                return new Asked(furthest.since(), named(old.zone(), fresh.zone()), furthest.at());
            });
        });
    }

    /**
     * Takes these for all that the daemon runs.
     *
     * @param retention how long the rows of deleted files are kept for a monitor that reads every row
     */
    public void keepFor(Collection<Monitor> monitors, Collection<Report> reports, Duration retention, Instant now) {
        asked.values().removeIf(old -> old.at().plus(ASKED_FOR_LASTS).isBefore(clock.instant()));
        Map<String, Reads> all = new TreeMap<>();
        Stream.concat(
                        monitors.stream().map(monitor -> reads.get(monitor, this::readsOf)),
                        reports.stream().map(this::readsOf))
                .forEach(some -> some.forEach((table, read) -> all.merge(table, read, Reads::and)));
        for (String table : tables.keySet()) {
            Reads read = all.getOrDefault(table, Reads.WHOLE);
            Duration kept = read.everyRow() ? Collections.max(List.of(read.span(), retention)) : read.span();
            byDaemon.put(table, new Use(read.since(now), now.minus(kept), read.byTime(), read.zone()));
        }
        inUse = List.copyOf(all.keySet());
    }

    /** The tables that the daemon's monitors and reports read. */
    public List<String> inUse() {
        return inUse;
    }

    Use of(String table) {
        Use usual = byDaemon.get(table);
        Asked now = asked.get(table);
        if (now == null) {
            return usual == null ? new Use(Instant.EPOCH, Instant.EPOCH, false, ZoneOffset.UTC) : usual;
        }
        return usual == null
                ? new Use(now.since(), Instant.EPOCH, false, now.zone())
                : new Use(
                        Collections.min(List.of(usual.since(), now.since())),
                        usual.keptSince(),
                        usual.byTime(),
                        inUse.contains(table) ? usual.zone() : now.zone());
    }

    private Map<String, Reads> readsOf(Monitor monitor) {
        Which which = monitor.which();
        List<String> subqueries = subqueries(monitor);
        Set<String> named = namedIn(which.from().sql());
        boolean mayUseView =
                hasViews && (!subqueries.isEmpty() || !(which.from() instanceof Which.Table) || named.isEmpty());
        Duration span = span(monitor);
        Map<String, Reads> found = new HashMap<>();
        Reads own = new Reads(
                Objects.requireNonNullElse(span, Duration.ZERO), span == null, which.time() != null, which.zone());
        named.forEach(table -> found.put(table, own));
        for (String table : mayUseView ? tables.keySet() : namedIn(String.join("\n", subqueries))) {
            found.put(table, own.and(Reads.WHOLE));
        }
        return found;
    }

    private Map<String, Reads> readsOf(Report report) {
        if (!(report.content() instanceof Report.RowList list)) {
            return Map.of();
        }
        Which which = list.which();
        Reads read = new Reads(report.window().multipliedBy(2).plus(MARGIN), false, which.time() != null, which.zone());
        return namedIn(which.from().sql()).stream().collect(Collectors.toMap(table -> table, table -> read));
    }

    private Set<String> namedIn(String sql) {
        Set<String> named = new HashSet<>(tables.keySet());
        named.removeIf(
                table -> !Objects.requireNonNull(tables.get(table)).matcher(sql).find());
        return named;
    }

    /** The pieces of its SQL that read a table of their own. */
    private static List<String> subqueries(Monitor monitor) {
        List<String> pieces = new ArrayList<>();
        monitor.what().withSql(sql -> {
            pieces.add(sql);
            return sql;
        });
        pieces.add(Objects.requireNonNullElse(monitor.which().where(), ""));
        pieces.add(monitor.which().expect() instanceof Which.ExpectedQuery expected ? expected.sql() : "");
        pieces.removeIf(sql -> !SUBQUERY.matcher(sql).find());
        return pieces;
    }

    /** How far back it reads. Null for every row. */
    private static @Nullable Duration span(Monitor monitor) {
        Which which = monitor.which();
        Criterion what = monitor.what();
        Duration own = which.from() instanceof Which.Table && which.time() != null ? what.reach() : null;
        boolean looksForKeys = which.discoversKeys() || what.latest() || what.window() == null;
        return own == null
                ? null
                : own.plus(looksForKeys ? which.forgetAfter() : Duration.ZERO)
                        .plus(which.lag())
                        .plus(MARGIN);
    }

    /** UTC is only the default, so another zone wins. */
    private static ZoneId named(ZoneId one, ZoneId other) {
        return one.equals(ZoneOffset.UTC) ? other : one;
    }
}
