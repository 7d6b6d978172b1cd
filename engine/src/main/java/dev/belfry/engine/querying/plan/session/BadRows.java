package dev.belfry.engine.querying.plan.session;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.verdict.BadRow;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The rows on which one monitor's SQL or Java fails, known by their times. They are looked for afresh each hour. */
public final class BadRows {
    private static final int MOST = 200;

    private final Monitor monitor;
    private final Instant since;
    private final NavigableMap<Instant, BadRow> found = new TreeMap<>();
    private final List<Span> leftOut = new ArrayList<>();
    private boolean guarded;
    private Instant searchAgainAt = Instant.MIN;

    BadRows(Monitor monitor, Instant since) {
        this.monitor = monitor;
        this.since = since;
    }

    /** A replay reads ahead, so what it has found must last until it gets there. */
    synchronized boolean holdsFor(Table table) {
        return monitor.equals(table.monitor())
                && (table.session().trusts(since) || found.ceilingKey(table.at()) != null);
    }

    public synchronized void add(BadRow row) {
        found.put(row.time(), row);
        if (found.size() > MOST) {
            found.pollFirstEntry();
        }
    }

    /** From now on, the monitor's SQL is tried on no row of these spans, and on none outside the span that is read. */
    public synchronized boolean leaveOut(List<Span> spans) {
        boolean more = !guarded || !spans.isEmpty();
        guarded = true;
        leftOut.addAll(spans);
        leftOut.subList(0, Math.max(0, leftOut.size() - MOST)).clear();
        return more;
    }

    public synchronized boolean maySearch(Instant at) {
        return !at.isBefore(searchAgainAt);
    }

    public synchronized void searchAgainAt(Instant at) {
        searchAgainAt = at;
    }

    /** Null while the monitor's SQL needs no guard. */
    synchronized @Nullable List<Span> leftOut() {
        return guarded ? List.copyOf(leftOut) : null;
    }

    synchronized @Nullable BadRow newestIn(Span span) {
        Map.Entry<Instant, BadRow> newest = span.end() == null ? found.lastEntry() : found.lowerEntry(span.end());
        return newest != null && span.contains(newest.getKey()) ? newest.getValue() : null;
    }
}
