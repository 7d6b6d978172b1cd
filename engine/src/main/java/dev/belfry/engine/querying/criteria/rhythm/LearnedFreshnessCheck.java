package dev.belfry.engine.querying.criteria.rhythm;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.SampleRows;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.LearnedFreshness;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * {@code freshness: learned}: whether each key's next load is overdue by its {@link Rhythm}. Rhythms are learned from the
 * days before this one, so a run reads only the newest rows, and looks further back only for a key that seems late.
 */
public final class LearnedFreshnessCheck {
    private static final Duration DAY = Duration.ofDays(1);
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("EEEE uuuu-MM-dd", Locale.ENGLISH);
    private static final DateTimeFormatter WEEKDAY = DateTimeFormatter.ofPattern("EEEE ", Locale.ENGLISH);

    /** What has been learned of the monitor so far, if anything. */
    public record Rhythms(Monitor monitor, LearnedFreshness criterion) implements Need<KeyRhythms> {}

    private final EvaluationContext context;
    private final Monitor monitor;
    private final KeyRhythms.AtMidnight learned;
    private final boolean dates;
    private final BatchDelays batches;

    /** What is added to a deadline: {@code lag}, and the whole day that a DATE stands for. */
    private final Duration allowance;

    private LearnedFreshnessCheck(EvaluationContext context, KeyRhythms.AtMidnight learned, boolean dates) {
        this.context = context;
        this.monitor = context.monitor();
        this.learned = learned;
        this.dates = dates;
        this.batches = new BatchDelays(context, dates);
        this.allowance = context.which().lag().plus(dates ? DAY : Duration.ZERO);
    }

    public static Inquiry<List<Evaluation>> inquire(LearnedFreshness criterion, EvaluationContext context) {
        Monitor monitor = context.monitor();
        Instant settled = context.at().minus(context.which().lag());
        Instant today = Days.startOf(settled, monitor.timezone());
        return Inquiry.ask(new Rhythms(monitor, criterion))
                .then(rhythms -> learn(monitor, rhythms, today)
                        .then(learned -> new LearnedFreshnessCheck(context, learned, rhythms.hasDates()).inquire()));
    }

    private static Inquiry<KeyRhythms.AtMidnight> learn(Monitor monitor, KeyRhythms rhythms, Instant today) {
        synchronized (rhythms) {
            KeyRhythms.AtMidnight known = rhythms.known(today);
            Span slice = known == null ? rhythms.missing(today) : null;
            if (slice == null) {
                return Inquiry.done(known == null ? rhythms.learn(today) : known);
            }
            Instant start = Objects.requireNonNull(slice.start());
            Instant end = Objects.requireNonNull(slice.end());
            return Inquiry.ask(new HistoryNeed.Completions(
                            monitor, start, end.minus(1, ChronoUnit.MICROS), KeyRhythms.STREAK))
                    .then(streaks -> {
                        rhythms.add(start, end, streaks);
                        return learn(monitor, rhythms, today);
                    });
        }
    }

    private Inquiry<List<Evaluation>> inquire() {
        Instant recent = Collections.max(
                        List.of(learned.start(), context.at().minus(allowance).minus(learned.longestPause())))
                .minus(batches.reach());
        return Inquiry.ask(new Need.Newest(monitor, context.visibleFrom(recent)))
                .then(fresh -> WatchedKeys.of(context, fresh.keySet()).then(watched -> {
                    List<NextLoad> nextLoads = nextLoads(watched, fresh);
                    return lookBack(nextLoads, fresh, recent)
                            .map(found -> found == fresh ? nextLoads : nextLoads(watched, found))
                            .then(all -> batches.observe(all).then(observed -> judge(watched, all)));
                }));
    }

    /** Reads again from the last known load of each key that seems late, or may have loaded earlier today. */
    private Inquiry<Map<Key, Instant>> lookBack(List<NextLoad> nextLoads, Map<Key, Instant> fresh, Instant recent) {
        Set<Key> doubtful = new HashSet<>();
        Instant start = learned.start();
        for (NextLoad nextLoad : nextLoads) {
            Instant last = nextLoad.last();
            if (!fresh.containsKey(nextLoad.key()) && (recent.isAfter(learned.start()) || isLate(nextLoad))) {
                doubtful.add(nextLoad.key());
                start = last != null && last.isBefore(start) ? last : start;
            }
        }
        if (doubtful.isEmpty()) {
            return Inquiry.done(fresh);
        }
        Instant previous = Objects.requireNonNullElse(context.memory().succeededAt(), Instant.EPOCH);
        return Inquiry.ask(new Need.LastSeen(monitor, new Span(start, recent), doubtful, previous))
                .map(older -> {
                    Map<Key, Instant> found = new HashMap<>(older);
                    found.keySet().retainAll(doubtful);
                    found.putAll(fresh);
                    return found;
                });
    }

    private List<NextLoad> nextLoads(WatchedKeys watched, Map<Key, Instant> newest) {
        boolean discovers = context.which().discoversKeys();
        List<NextLoad> nextLoads = new ArrayList<>();
        for (Key key : discovers ? watched.and(learned.keys().keySet()) : watched.keys()) {
            KeyRhythms.Learned past = learned.keys().get(key);
            Instant last = newest.get(key);
            if (past != null && (last == null || past.last().isAfter(last))) {
                last = past.last();
            }
            Rhythm rhythm = past == null ? null : past.rhythm();
            NextLoad nextLoad = new NextLoad(key, last, rhythm == null || last == null ? null : rhythm.dueAfter(last));
            if (!discovers || !isForgotten(nextLoad)) {
                nextLoads.add(nextLoad);
            }
        }
        return nextLoads;
    }

    private boolean isForgotten(NextLoad nextLoad) {
        Instant since =
                nextLoad.due() == null ? nextLoad.last() : nextLoad.due().deadline();
        return since != null
                && since.plus(allowance)
                        .plus(batches.reach())
                        .plus(context.which().forgetAfter())
                        .isBefore(context.at())
                && !context.memory().held().contains(nextLoad.key())
                && !context.memory().doubted().containsKey(nextLoad.key());
    }

    /** An alert stays open if its key is silent for so long that the table no longer shows its rhythm. */
    private boolean isLate(NextLoad nextLoad) {
        if (nextLoad.due() != null) {
            return context.at()
                    .isAfter(nextLoad.due().deadline().plus(allowance).plus(batches.allowance(nextLoad)));
        }
        return context.memory().held().contains(nextLoad.key())
                && (nextLoad.last() == null
                        || nextLoad.last().plus(allowance).plus(DAY).isBefore(context.at()));
    }

    private Inquiry<List<Evaluation>> judge(WatchedKeys watched, List<NextLoad> nextLoads) {
        List<Verdict> verdicts = new ArrayList<>(nextLoads.size());
        Instant oldest = context.at();
        for (NextLoad nextLoad : nextLoads.isEmpty() ? List.of(new NextLoad(Key.EMPTY, null, null)) : nextLoads) {
            Instant last = nextLoad.last();
            boolean late = isLate(nextLoad);
            boolean unknown = nextLoad.due() == null;
            oldest = late && last != null && last.isBefore(oldest) ? last : oldest;
            verdicts.add(new Verdict(
                    nextLoad.key(),
                    late ? Verdict.Status.BREACH : unknown ? Verdict.Status.NO_DATA : Verdict.Status.OK,
                    late ? monitor.severity() : null,
                    last == null ? null : BigDecimal.valueOf(age(last).toSeconds()),
                    () -> evidence(nextLoad, late)));
        }
        return SampleRows.attach(monitor, context.visibleFrom(oldest), verdicts)
                .map(shown -> batches.done().judged(shown, watched.unlisted(), watched.remembered()));
    }

    private Evidence evidence(NextLoad nextLoad, boolean late) {
        Instant last = nextLoad.last();
        Rhythm.Due due = nextLoad.due();
        String lastLoad = last == null ? "there has been no load lately" : "the last load was " + time(last);
        if (last == null || due == null) {
            return Evidence.of(late ? lastLoad : lastLoad + "; judging it takes " + Rhythm.NEEDS);
        }

        Duration forBatch = batches.allowance(nextLoad);
        Instant deadline = due.deadline().plus(allowance).plus(forBatch);
        // A date has no time of day.
        String habit = dates
                ? due.habit().get().replaceFirst(" (by|at about) \\d\\d:\\d\\d$", "")
                : due.habit().get();
        String next = (late ? "was" : "is") + (dates ? " due for " : " due by ") + time(due.expected());
        String message = habit + "; " + lastLoad + ", and the next " + next;
        if (!forBatch.isZero()) {
            message += "; its rows come in batches, which are given " + Durations.format(forBatch) + " more";
        }
        Duration allowed = Duration.between(last, deadline).truncatedTo(ChronoUnit.SECONDS);
        Evidence.Band band = new Evidence.Band(null, (double) allowed.toSeconds());
        return Evidence.of(message, Durations.format(age(last)), Durations.format(allowed), band);
    }

    private Duration age(Instant last) {
        return last.isAfter(context.at()) ? Duration.ZERO : Duration.between(last, context.at());
    }

    private String time(Instant time) {
        return dates
                ? DATE.format(time.atZone(context.which().zone()))
                : WEEKDAY.format(time.atZone(monitor.timezone())) + Words.time(time, monitor.timezone());
    }
}
