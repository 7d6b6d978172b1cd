package dev.belfry.engine.querying.criteria.rhythm;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.history.Streaks;
import dev.belfry.engine.querying.verdict.LateLoads;
import dev.belfry.engine.querying.verdict.LateLoads.Delay;
import dev.belfry.engine.querying.verdict.LateRows;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Learns how long rows wait for the batch that loads them. The table's past cannot show that. It shows when an overdue
 * key gets rows that are dated within the time that it seemed silent.
 */
final class BatchDelays {
    /** A row may be this late, or this far ahead, in any table. */
    private static final Duration SLACK = Duration.ofMinutes(5);

    /** Rows that come later than over a long weekend are a backfill. */
    private static final Duration LONGEST = Duration.ofDays(4);

    /** Long enough to hold two weekends. */
    private static final Duration KEPT = Duration.ofDays(15);

    private final EvaluationContext context;
    private final Instant at;
    private final Duration lag;
    private final boolean on;
    private final @Nullable LateLoads before;
    private final Map<Key, List<Delay>> delays = new HashMap<>();
    private final Map<Key, Instant> overdue = new HashMap<>();

    private @Nullable Instant newest;
    private boolean judging;

    BatchDelays(EvaluationContext context, boolean dates) {
        this.context = context;
        this.at = context.at();
        this.lag = context.which().lag();
        this.on = !dates
                && context.liveness().changedAt() != null
                && !context.which().appendOnly();
        LateRows stored = context.memory().late();
        this.before = on && stored != null && stored.definition() == definition() ? stored.loads() : null;
        if (before != null) {
            before.delays()
                    .forEach((key, own) -> delays.put(
                            key,
                            own.stream()
                                    .filter(delay -> delay.seenAt().plus(KEPT).isAfter(at))
                                    .toList()));
            delays.values().removeIf(List::isEmpty);
        }
    }

    /** How much further back the search for new rows must go, because batches deliver old ones. */
    Duration reach() {
        return withMargin(longest(delays.values().stream().flatMap(List::stream)));
    }

    /** Call it once, before asking about a key. It reads only if a key that was overdue has new rows. */
    Inquiry<BatchDelays> observe(List<NextLoad> nextLoads) {
        if (!on) {
            return Inquiry.done(this);
        }
        Map<Key, Instant> lasts = new HashMap<>();
        for (NextLoad nextLoad : nextLoads) {
            Instant last = nextLoad.last();
            Rhythm.Due due = nextLoad.due();
            judging |= due != null;
            if (last != null) {
                lasts.put(nextLoad.key(), last);
                if (due != null && due.deadline().plus(lag).isBefore(at)) {
                    overdue.put(nextLoad.key(), last);
                }
            }
        }
        if (!lasts.isEmpty()) {
            Instant latest = Collections.max(lasts.values());
            newest = latest;
            lasts.put(Key.EMPTY, latest);
            if (!overdue.isEmpty() && age(latest).compareTo(SLACK.multipliedBy(2)) > 0) {
                overdue.put(Key.EMPTY, latest);
            }
        }
        return measure(lasts);
    }

    private Inquiry<BatchDelays> measure(Map<Key, Instant> lasts) {
        Instant previous = context.memory().succeededAt();
        if (before == null || previous == null || !previous.isBefore(at)) {
            return Inquiry.done(this);
        }
        Instant missedUntil = previous.minus(lag).minus(SLACK);
        Map<Key, Instant> resumed = new HashMap<>(before.overdue());
        resumed.entrySet()
                .removeIf(
                        was -> !lasts.getOrDefault(was.getKey(), was.getValue()).isAfter(was.getValue())
                                || !was.getValue().isBefore(missedUntil)
                                || was.getValue().plus(LONGEST).isBefore(missedUntil));
        if (resumed.isEmpty()) {
            return Inquiry.done(this);
        }
        // After downtime, the rows may have been there for long.
        Instant seen = Collections.min(List.of(at, context.monitor().schedule().next(previous)));
        Instant from = Collections.min(resumed.values());
        return Inquiry.ask(new HistoryNeed.Completions(context.monitor(), from, missedUntil, KeyRhythms.STREAK))
                .map(streaks -> {
                    resumed.forEach((key, last) -> {
                        Stream<Streaks> own =
                                key.isEmpty() ? streaks.values().stream() : Stream.ofNullable(streaks.get(key));
                        List<Instant> missed = new ArrayList<>();
                        own.forEach(
                                each -> each.forEach(last.plusMillis(1), missedUntil, (one, end) -> missed.add(one)));
                        if (!missed.isEmpty()) {
                            add(key, Duration.between(Collections.min(missed).plus(lag), seen));
                        }
                    });
                    return this;
                });
    }

    private void add(Key key, Duration exact) {
        Duration length = SLACK.multipliedBy(exact.plus(SLACK).minusMillis(1).dividedBy(SLACK));
        List<Delay> own = new ArrayList<>(delays.getOrDefault(key, List.of()));
        Delay last = own.isEmpty() ? null : own.get(own.size() - 1);
        // One batch may come in several parts, which must count as one delay.
        if (last != null && last.seenAt().plus(length.dividedBy(2)).isAfter(at)) {
            own.set(own.size() - 1, new Delay(last.seenAt(), Collections.max(List.of(length, last.length()))));
        } else {
            own.add(new Delay(at, length));
        }
        delays.put(key, own.stream().filter(delay -> !isOutdone(delay, own)).toList());
    }

    /** Only the two longest delays count, so one can be dropped once two later ones are as long. */
    private static boolean isOutdone(Delay delay, List<Delay> all) {
        return all.stream()
                        .filter(other -> other.seenAt().isAfter(delay.seenAt())
                                && other.length().compareTo(delay.length()) >= 0)
                        .count()
                >= 2;
    }

    /** What is added to the key's deadline. */
    Duration allowance(NextLoad nextLoad) {
        return withMargin(Collections.max(List.of(usual(nextLoad.key(), nextLoad.last()), usual(Key.EMPTY, newest))));
    }

    /** A single delay may have been an outage, so it counts only until rows have come on time. */
    private Duration usual(Key key, @Nullable Instant last) {
        List<Delay> own = delays.getOrDefault(key, List.of());
        if (own.size() == 1) {
            Delay only = own.get(0);
            return last == null || last.isAfter(only.seenAt().plus(SLACK)) ? Duration.ZERO : only.length();
        }
        return own.stream()
                .map(Delay::length)
                .sorted(Comparator.reverseOrder())
                .skip(1)
                .findFirst()
                .orElse(Duration.ZERO);
    }

    /** The evaluation with the delays added to its memory. Nothing is remembered until some key can be judged. */
    EvaluationContext done() {
        if (before == null && !judging) {
            return context.remembering(null);
        }
        var loads = new LateLoads(Map.copyOf(overdue), Map.copyOf(delays));
        Duration lateness = delays.keySet().stream()
                .map(key -> usual(key, newest))
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
        return context.remembering(LateRows.of(definition(), lateness, loads));
    }

    private Duration age(Instant time) {
        return Duration.between(time.plus(lag), at);
    }

    private static Duration longest(Stream<Delay> some) {
        return some.map(Delay::length).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
    }

    private static Duration withMargin(Duration delay) {
        return delay.plus(delay.dividedBy(4));
    }

    private int definition() {
        return Objects.hash(context.which().time(), context.which().zone(), lag);
    }
}
