package dev.belfry.engine.querying.watch.table;

import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Watch;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.WatchCheck;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One evaluation of a {@code watch} monitor.
 *
 * @param today the start of its day
 * @param previous the last evaluation that did not fail
 * @param interval the time between its scheduled runs, about now
 * @param acknowledged what each acknowledged alert last said
 */
public record Cycle(
        Monitor monitor,
        Watch watch,
        Instant at,
        Instant today,
        @Nullable Instant previous,
        Duration interval,
        Map<Key, Evidence> acknowledged) {
    private static final Duration HARMLESS_GAP = Duration.ofHours(1);

    public static Cycle of(
            Monitor monitor, Watch watch, Instant at, @Nullable Instant previous, Map<Key, Evidence> acknowledged) {
        Instant latest = monitor.schedule().latest(at);
        Duration interval = Duration.between(monitor.schedule().latest(latest.minusMillis(1)), latest);
        return new Cycle(monitor, watch, at, Days.startOf(at, monitor.timezone()), previous, interval, acknowledged);
    }

    public boolean watches(WatchCheck check) {
        return watch.checks().contains(check);
    }

    /** An acknowledgement accepts only the differences that its alert listed. */
    boolean accepts(Key key, Evidence differences) {
        Evidence told = acknowledged.get(key);
        return told != null && told.tables().containsAll(differences.tables());
    }

    /** Whether something that was first seen at that time is now seen for the second time. A run off schedule just after the first does not count. */
    boolean seesAgain(Instant since) {
        return !since.plus(interval.dividedBy(2)).isAfter(at);
    }

    /** Whether runs were missed for so long that it is not known on which day rows came. */
    boolean followsGap() {
        return previous == null || previous.plus(interval).plus(HARMLESS_GAP).isBefore(at);
    }

    String time(Instant time) {
        return Words.time(time, monitor.timezone());
    }

    Verdict ok(Key key, long value, Supplier<String> message) {
        return new Verdict(key, Verdict.Status.OK, null, BigDecimal.valueOf(value), () -> Evidence.of(message.get()));
    }

    Verdict breach(Key key, long value, Supplier<Evidence> evidence) {
        return new Verdict(key, Verdict.Status.BREACH, monitor.severity(), BigDecimal.valueOf(value), evidence);
    }

    public static Verdict error(Key key, String cause) {
        return new Verdict(key, Verdict.Status.ERROR, null, null, () -> Evidence.of(cause));
    }

    /** It opens no alert, whatever {@code no_data} says. */
    Verdict unknown(Key key, String why) {
        return new Verdict(key, Verdict.Status.NO_DATA, null, null, () -> Evidence.of(why));
    }
}
