package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Fingerprints;
import dev.belfry.engine.querying.verdict.LateRows;
import dev.belfry.engine.querying.verdict.LateRows.Episode;
import dev.belfry.engine.querying.verdict.LateRows.LateBreach;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One evaluation's look for rows that became visible after their time. It says which earlier runs to judge again, and
 * separates the new breaches that this finds from those that have already paged.
 *
 * <p>Each run looks 5 minutes back, unless its own window reaches that far. The first run of each hour looks an hour
 * back, and at the hour that has just become a day old.
 */
public final class LateLook {
    private static final Duration USUAL = Duration.ofMinutes(5);
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration LATENESS_KEPT = Duration.ofDays(3);
    private static final int MAX_RUNS = 12_000;

    private final EvaluationContext context;
    private final Instant at;
    private final Duration window;
    private final @Nullable LateRows before;

    /** Null at the monitor's first evaluation, which only notes the breaches that there already are. */
    private final @Nullable Instant succeeded;

    private Instant since;
    private Duration lateness = Duration.ZERO;
    private Instant shownAt = Instant.EPOCH;
    private Instant confirmUntil = Instant.EPOCH;
    private final KnownBreaches known;
    private final Map<Key, LateBreach> open = new HashMap<>();

    /** @param window how long a breach that is found late is shown */
    public LateLook(EvaluationContext context, Duration window) {
        this.context = context;
        this.at = context.at();
        this.window = window;
        LateRows stored = context.memory().late();
        Instant last = context.memory().succeededAt();
        this.before = isOn(context) && stored != null && stored.definition() == definition() ? stored : null;
        this.succeeded = before == null || last == null ? null : Collections.min(List.of(last, at));
        this.since = before == null ? at.minus(HOUR) : before.since();
        this.known = new KnownBreaches(before == null ? Map.of() : before.episodes());
        if (before != null) {
            open.putAll(before.open());
            open.values().removeIf(breach -> !breach.until().isAfter(at));
            confirmUntil = before.confirmUntil();
            shownAt = before.shownAt();
            lateness = shownAt.plus(LATENESS_KEPT).isAfter(at) ? before.lateness() : Duration.ZERO;
        }
    }

    public static boolean isOn(EvaluationContext context) {
        return context.liveness().changedAt() != null
                && !context.which().appendOnly()
                && context.which().time() != null;
    }

    /** The evaluation before this one; null at the first. */
    public @Nullable Instant succeeded() {
        return succeeded;
    }

    /** At the first evaluation, makes sure that a run which it judges can be judged again. */
    public void include(Instant run) {
        since = succeeded == null ? Collections.min(List.of(since, run)) : since;
    }

    /** How far back each run must see. */
    public Duration reach() {
        return Collections.min(List.of(DAY, Collections.max(List.of(USUAL, lateness.multipliedBy(2)))));
    }

    /** Whether a row that late may have left the window by the next run. */
    public boolean outlastsWindow() {
        return window.compareTo(reach().plus(Duration.between(
                        at, context.monitor().schedule().next(at))))
                < 0;
    }

    public boolean isHourly() {
        return succeeded == null || !hourOf(succeeded).equals(hourOf(at));
    }

    /** The runs to judge again, for a monitor with a window. */
    public Optional<Windows> windows(boolean untilRun) {
        List<Span> runs = untilRun && startsAfterGap()
                ? List.of(new Span(
                        since,
                        context.monitor().schedule().next(at.minusMillis(1)).plusMillis(1)))
                : runs(outlastsWindow(), Collections.min(List.of(window, DAY)));
        return runs.isEmpty()
                ? Optional.empty()
                : Optional.of(new Windows(
                        context.monitor().schedule(),
                        runs,
                        window,
                        context.which().lag(),
                        untilRun,
                        outlastsWindow(),
                        MAX_RUNS));
    }

    /**
     * Whether this is the first evaluation, and its window does not reach back to the scheduled run before it. The rows
     * in between must be noted now, or the next look would take them for late ones.
     */
    private boolean startsAfterGap() {
        return isOn(context)
                && succeeded == null
                && context.monitor().schedule().latest(at.minusMillis(1)).isBefore(at.minus(window));
    }

    /**
     * The spans of the runs to judge again, in order.
     *
     * @param everyRun whether to look between the hourly looks
     * @param length how much older than a run its oldest rows are, up to a day
     */
    public List<Span> runs(boolean everyRun, Duration length) {
        if (!isOn(context) || !(everyRun || isHourly())) {
            return List.of();
        } else if (succeeded == null) {
            return List.of(new Span(since, at));
        }
        Instant from = succeeded.minus(reach());
        if (!isHourly()) {
            return clipped(from, succeeded).toList();
        }
        from = Collections.min(List.of(from, hourOf(succeeded).minus(HOUR)));
        Instant dayFrom = hourOf(succeeded).minus(DAY).plus(length);
        Instant dayTo = hourOf(at).minus(DAY).plus(length);
        return (dayTo.isBefore(from)
                        ? Stream.concat(clipped(dayFrom, dayTo), clipped(from, succeeded))
                        : clipped(Collections.min(List.of(from, dayFrom)), succeeded))
                .toList();
    }

    /**
     * The runs after one instant through another, leaving out any that were never judged or that came after the table's
     * last change.
     */
    private Stream<Span> clipped(Instant after, Instant last) {
        Instant start = Collections.max(List.of(after.plusMillis(1), since));
        Instant end = Collections.min(List.of(
                last.plusMillis(1),
                at,
                Objects.requireNonNull(context.liveness().changedAt())));
        return start.isBefore(end) ? Stream.of(new Span(start, end)) : Stream.empty();
    }

    /** Notes the keys that are in breach now, after they were last judged at an earlier run. */
    public void breaching(Set<Key> keys, Instant earlier, Instant now) {
        if (isOn(context)) {
            known.breaching(keys, earlier, now);
        }
    }

    /** As {@link #breaching(Set, Instant, Instant)}, at this evaluation. */
    public void breaching(Set<Key> keys) {
        Instant last = context.memory().succeededAt();
        breaching(
                keys,
                last == null || !last.isBefore(at)
                        ? context.monitor().schedule().latest(at.minusMillis(1))
                        : last,
                at);
    }

    /** Whether a breach at this run would still be known. */
    public boolean remembers(Instant run) {
        return isOn(context) && !run.isBefore(since) && run.isAfter(oldestKept());
    }

    private Instant oldestKept() {
        return hourOf(at).minus(DAY).minus(HOUR).minus(HOUR);
    }

    /** Whether the key was in breach when it was last judged. */
    public boolean isBreaching(Key key) {
        return known.isBreaching(key);
    }

    /**
     * Notes a breach, and returns whether it should page: it is new, and this is not the monitor's first evaluation.
     */
    public boolean note(Key key, Episode episode) {
        return known.add(key, episode) && succeeded != null;
    }

    /** Reports a breach for one window from now, since its own window has passed. */
    public void open(Key key, Instant time, BigDecimal value) {
        Duration lateBy = Duration.between(time, at).plusMillis(999).truncatedTo(ChronoUnit.SECONDS);
        open.merge(key, new LateBreach(time, value, lateBy, at.plus(window)), (one, next) -> next);
        learnLateness(lateBy.minus(context.which().lag()));
    }

    /** The breaches that were found late and are still shown. */
    public Map<Key, LateBreach> open() {
        return open;
    }

    /** Notes that rows have come this long after their {@code lag}. */
    public void learnLateness(Duration late) {
        if (late.compareTo(Duration.ZERO) > 0 && late.multipliedBy(2).compareTo(lateness) >= 0) {
            lateness = Collections.min(List.of(DAY, Collections.max(List.of(lateness, late))));
            // Rounded, so that the stored memory seldom changes.
            shownAt = hourOf(at);
        }
    }

    public Duration lateness() {
        return lateness;
    }

    /** Whether a value was lately too low, so that each window must also be judged once its late rows are in. */
    public boolean isConfirming() {
        return at.isBefore(confirmUntil);
    }

    public void confirm() {
        confirmUntil = hourOf(at.plus(lateness)).plus(HOUR).plus(HOUR);
    }

    /** For the end of a message. */
    public static String remark(LateBreach breach) {
        return "; the data came up to " + Durations.format(breach.lateBy()) + " late";
    }

    /** The context for the result, with what this look found in its memory. */
    public EvaluationContext done() {
        if (!isOn(context)) {
            return context.remembering(null);
        }
        if (isHourly()) {
            known.forgetEndedBy(oldestKept());
        }
        known.excessUntil().ifPresent(time -> {
            since = time;
            known.forgetEndedBy(time);
        });
        LateRows next =
                new LateRows(definition(), since, lateness, shownAt, confirmUntil, known.all(), Map.copyOf(open));
        return context.remembering(next.equals(before) ? before : next);
    }

    private int definition() {
        Monitor monitor = context.monitor();
        Which which = monitor.which();
        return Objects.hash(
                which.from().sql(),
                which.time(),
                which.zone(),
                which.where(),
                which.by().stream().map(key -> List.of(key.name(), key.sql())).toList(),
                which.lag(),
                Fingerprints.of(monitor.what()),
                monitor.schedule().toString(),
                monitor.timezone());
    }

    private static Instant hourOf(Instant time) {
        return time.truncatedTo(ChronoUnit.HOURS);
    }
}
