package dev.belfry.engine.querying.plan.session;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.verdict.BadRow;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows on which one monitor's SQL or Java fails. They are looked for afresh each hour. */
public final class BadRows {
    private static final int MOST = 200;

    private final Monitor monitor;
    private final Instant since;
    private final NavigableMap<Instant, BadRow> found = new TreeMap<>();
    private final List<RowRange> leftOut = new ArrayList<>();
    private boolean guarded;
    private Instant searchAgainAt = Instant.MIN;

    private BadRows(Monitor monitor, Instant since) {
        this.monitor = monitor;
        this.since = since;
    }

    /** Those that are known, to which more can be added. */
    public static BadRows of(MonitorTable table) {
        return known(table).orElseGet(() -> {
            BadRows none = new BadRows(table.monitor(), table.at());
            table.session().cache().badRows().put(table.monitor().id(), none);
            return none;
        });
    }

    public static Optional<BadRow> newestIn(MonitorTable table, Span span) {
        return known(table).map(bad -> bad.newestIn(span));
    }

    /** The filter as it must be sent, so that it is not tried on a row that is known to break it. */
    public static Filter avoiding(MonitorTable table, Filter filter, List<Span> spans) {
        return known(table)
                .map(bad -> bad.safeRows(table, spans))
                .map(safe -> onlyWhere(safe, filter))
                .orElse(filter);
    }

    /** A filter that is tried only on the rows that meet some conditions. Only CASE makes a database keep that order. */
    public static Filter onlyWhere(List<String> conditions, Filter filter) {
        String guard = "(CASE WHEN %s THEN %s END = 1)"
                .formatted(Sql.allOf(conditions), Sql.flag(Sql.allOf(filter.conditions())));
        return new Filter(Map.of(), List.of(guard), filter.steady());
    }

    public synchronized void add(BadRow row) {
        found.put(row.time(), row);
        if (found.size() > MOST) {
            found.pollFirstEntry();
        }
    }

    /**
     * From now on, the monitor's SQL is not tried on these rows, nor on any outside the span that is read.
     *
     * @return whether that is fewer rows than before
     */
    public synchronized boolean leaveOut(List<RowRange> rows) {
        boolean fewer = !guarded || !rows.isEmpty();
        guarded = true;
        leftOut.addAll(rows);
        leftOut.subList(0, Math.max(0, leftOut.size() - MOST)).clear();
        return fewer;
    }

    public synchronized boolean maySearch(Instant at) {
        return !at.isBefore(searchAgainAt);
    }

    public synchronized void searchAgainAt(Instant at) {
        searchAgainAt = at;
    }

    private static Optional<BadRows> known(MonitorTable table) {
        return Optional.ofNullable(
                        table.session().cache().badRows().get(table.monitor().id()))
                .filter(bad -> bad.holdsFor(table));
    }

    /** A replay reads ahead, so a row that it has found must be remembered until its clock gets there. */
    private synchronized boolean holdsFor(MonitorTable table) {
        return monitor.equals(table.monitor())
                && (table.session().trusts(since) || found.ceilingKey(table.at()) != null);
    }

    /** Null while the monitor's SQL can be tried on any row. */
    private synchronized @Nullable List<String> safeRows(MonitorTable table, List<Span> spans) {
        Stream<String> notBad = leftOut.stream()
                .filter(bad -> spans.stream().anyMatch(bad.span()::overlaps))
                .map(bad -> "NOT (" + Sql.allOf(bad.conditions(table)) + ")");
        return guarded ? Stream.concat(table.bounds(spans).stream(), notBad).toList() : null;
    }

    private synchronized @Nullable BadRow newestIn(Span span) {
        Map.Entry<Instant, BadRow> newest = span.end() == null ? found.lastEntry() : found.lowerEntry(span.end());
        return newest != null && span.contains(newest.getKey()) ? newest.getValue() : null;
    }
}
