package dev.belfry.engine.querying.plan.rolling;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Readings;
import dev.belfry.engine.querying.plan.measure.Undecided;
import dev.belfry.engine.querying.plan.scan.Scan;
import dev.belfry.engine.querying.plan.session.Session;
import dev.belfry.engine.querying.plan.session.SharedStatement;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Durations;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Which;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One scan's partial aggregates for each bucket of time that can no longer change, so that only the window's two edges
 * are read. Now and then all of it is read again, to check that those buckets really did not change.
 */
public final class RollingWindow {
    private static final Logger LOG = LoggerFactory.getLogger(RollingWindow.class);
    private static final int BUCKETS = 128;
    private static final int READS_BETWEEN_CHECKS = 12;
    private static final Duration PAUSE = Duration.ofDays(1);

    /** A row is often stamped a moment before it commits, also where {@code lag} says 0. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    private final long width;
    private final Duration length;
    private final AtomicInteger room;
    private final NavigableMap<Long, Map<Scan.Group, List<@Nullable Object>>> sealed = new TreeMap<>();

    /** All the sealed buckets, merged. Null when they have changed. */
    private @Nullable Map<Scan.Group, List<@Nullable Object>> middle;

    private int held;
    private int readsSinceCheck;
    private Instant checked;
    private Instant pausedUntil = Instant.MIN;
    private volatile Instant used;
    private volatile Readings.@Nullable BrokenPromise broken;

    /** @param room how many more groups all windows together may hold */
    RollingWindow(Duration length, Instant at, AtomicInteger room) {
        this.width = length.toSeconds() / BUCKETS;
        this.length = length;
        this.room = room;
        this.checked = at;
        this.used = at;
    }

    Readings.@Nullable BrokenPromise broken() {
        return broken;
    }

    /** False if the scan must be read the plain way. */
    synchronized boolean answer(Scan scan, Session session) {
        // Evaluations whose windows hardly overlap have nothing to hand on.
        boolean overlaps = Duration.between(used, session.at()).abs().compareTo(length.dividedBy(2)) <= 0;
        used = session.at();
        if (!overlaps || used.isBefore(pausedUntil)) {
            return false;
        }
        broken = null;
        PartialScan partial = new PartialScan(scan, width);
        try {
            partial.deliver(groups(partial, scan, session));
            return true;
        } catch (Undecided e) {
            return false;
        } catch (RuntimeException e) {
            boolean unreachable =
                    e instanceof SourceException source && source.kind() == SourceException.Kind.UNREACHABLE;
            if (!unreachable) {
                LOG.info(
                        "reading the window of {} in full for a day: {}",
                        scan.table().monitor().id(),
                        e.getMessage());
                pause();
            }
            if (SharedStatement.isWorthHalving(e)) {
                return false;
            }
            throw e;
        }
    }

    /** Once a whole window has passed, or the pause after a broken promise, nothing in it is of use. */
    boolean closeIfIdle(Instant at) {
        boolean idle = Duration.between(used, at).abs().compareTo(length) > 0
                || (broken != null && at.isAfter(broken.found().plus(PAUSE)));
        if (idle) {
            pause();
        }
        return idle;
    }

    private Map<Scan.Group, List<@Nullable Object>> groups(PartialScan partial, Scan scan, Session session) {
        Instant start = Objects.requireNonNull(scan.span().start());
        Instant end = Objects.requireNonNull(scan.span().end());
        Instant settled = Collections.min(
                List.of(end, used.minus(scan.table().which().lag()).minus(GRACE)));
        long first = bucket(start.minusNanos(1)) + 1;
        long limit = Math.max(first, bucket(settled));
        keepOnly(first, limit);

        boolean whole = sealed.isEmpty() || (++readsSinceCheck >= READS_BETWEEN_CHECKS && !session.trusts(checked));
        long next = first + sealed.size();
        var fresh = partial.read(
                whole ? List.of(scan.span()) : List.of(new Span(start, startOf(first)), new Span(startOf(next), end)),
                session);
        if (whole) {
            check(fresh, scan);
            next = first;
        }
        for (; next < limit; next++) {
            sealed.put(next, Objects.requireNonNullElse(fresh.remove(next), Map.of()));
            middle = null;
        }
        if (middle == null) {
            middle = partial.merged(Map.of(), sealed.values());
        }
        Map<Scan.Group, List<@Nullable Object>> groups = partial.merged(middle, fresh.values());
        if (account() < 0 || broken != null) {
            pause();
        }
        return groups;
    }

    /** The sealed buckets always follow the first one without a gap. */
    private void keepOnly(long first, long limit) {
        boolean usable = sealed.containsKey(first);
        if (sealed.keySet().removeIf(bucket -> !usable || bucket < first || bucket >= limit)) {
            middle = null;
        }
    }

    private void check(Map<Long, Map<Scan.Group, List<@Nullable Object>>> fresh, Scan scan) {
        checked = used;
        readsSinceCheck = 0;
        sealed.entrySet().stream()
                .filter(bucket -> !PartialScan.agree(bucket.getValue(), fresh.getOrDefault(bucket.getKey(), Map.of())))
                .findFirst()
                .ifPresent(bucket -> broken = promiseBroken(scan, startOf(bucket.getKey())));
    }

    private Readings.BrokenPromise promiseBroken(Scan scan, Instant changed) {
        Which which = scan.table().which();
        String message = ("`append_only` does not hold for %s: rows of about %s were added, changed or deleted after"
                        + " their `lag` of %s. It is read in full for a day; raise `lag` or remove `append_only`")
                .formatted(
                        which.from() instanceof Which.Table table ? table.sql() : "the query",
                        Words.time(changed, ZoneOffset.UTC),
                        Durations.format(which.lag()));
        return new Readings.BrokenPromise(
                SharedStatement.monitors(scan.aggregations()).stream()
                        .map(Monitor::id)
                        .toList(),
                used,
                message);
    }

    private synchronized void pause() {
        pausedUntil = used.plus(PAUSE);
        sealed.clear();
        middle = null;
        account();
    }

    /** The room that is left. */
    private int account() {
        int before = held;
        held = sealed.values().stream().mapToInt(Map::size).sum();
        return room.addAndGet(before - held);
    }

    private long bucket(Instant time) {
        return Math.floorDiv(time.getEpochSecond(), width);
    }

    private Instant startOf(long bucket) {
        return Instant.ofEpochSecond(bucket * width);
    }
}
