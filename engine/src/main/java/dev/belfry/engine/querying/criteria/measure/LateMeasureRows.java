package dev.belfry.engine.querying.criteria.measure;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.LateLook;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.Windows;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What late rows mean for a measure: they can put an earlier window {@code above}, and leave this one {@code below}. */
final class LateMeasureRows {
    private static final Duration FINEST_PRECISION = Duration.ofSeconds(1);
    private static final Duration USUAL_PRECISION = Duration.ofMinutes(1);
    private static final int MOST_BUCKETS = 600;

    private final MeasureWindow window;
    private final MeasureVerdicts verdicts;
    private final EvaluationContext context;
    private final Monitor monitor;
    private final Duration lag;
    private final LateLook look;
    private final boolean hasLowerLimit;
    private final boolean judgesAgain;

    LateMeasureRows(MeasureWindow window) {
        this.window = window;
        this.verdicts = window.verdicts();
        this.context = window.context();
        this.monitor = context.monitor();
        this.lag = context.which().lag();
        this.look = new LateLook(context, window.length());
        this.hasLowerLimit = !window.measure().below().isEmpty();
        this.judgesAgain = !window.measure().above().isEmpty()
                && monitor.lifecycle().pendingFor().isZero();
    }

    /** Learns how late rows come, and finds the earlier windows that are now {@code above}. */
    Inquiry<Map<Key, List<Need.BreachingRuns>>> lookBack() {
        return lateness().then(shown -> {
            look.learnLateness(shown);
            Optional<Windows> earlier = judgesAgain ? look.windows(false) : Optional.empty();
            return earlier.map(windows -> Inquiry.ask(new Need.Breaches(
                            monitor, windows, window.measure().measure(), verdicts::above, Set.of(), null)))
                    .orElse(Inquiry.done(Map.of()));
        });
    }

    /** Too few rows may only be late, so {@code below} is then judged on a window that is old enough to be complete. */
    Inquiry<MeasureWindow.KeyVerdicts> confirmingLowValues(MeasureWindow.KeyVerdicts now) {
        if (hasLowerLimit && now.verdicts().stream().anyMatch(verdicts::isBelow)) {
            look.confirm();
        }
        if (!hasLowerLimit || look.lateness().isZero() || !look.isConfirming()) {
            return Inquiry.done(now);
        }
        return window.judge(now.watched().keys(), look.lateness())
                .map(complete -> new MeasureWindow.KeyVerdicts(
                        now.watched(),
                        IntStream.range(0, complete.size())
                                .mapToObj(i -> confirmed(now.verdicts().get(i), complete.get(i)))
                                .toList()));
    }

    /** Notes a breach that pages in another way, so that it is not taken for a late one. */
    void note(Key key, Need.BreachingRuns breach) {
        look.note(key, breach.episode());
    }

    /** The present verdicts, with a breach in place of each whose key late rows have newly put in breach. */
    MeasureWindow.KeyVerdicts adding(Map<Key, List<Need.BreachingRuns>> earlier, MeasureWindow.KeyVerdicts now) {
        if (!judgesAgain) {
            return now;
        }
        look.breaching(Verdict.breachingKeys(now.verdicts()));
        earlier.forEach((key, breaches) -> breaches.forEach(breach -> {
            if (look.note(key, breach.episode())) {
                BigDecimal value = Numbers.exact(Objects.requireNonNull(breach.value()));
                look.open(key, breach.first().minus(lag), Objects.requireNonNull(value));
            }
        }));
        if (look.open().isEmpty()) {
            return now;
        }
        Map<Key, Verdict> all = new LinkedHashMap<>();
        now.verdicts().forEach(verdict -> all.put(verdict.key(), verdict));
        look.open().forEach((key, late) -> {
            Verdict own = all.get(key);
            if (own == null ? context.which().discoversKeys() : own.status() != Verdict.Status.BREACH) {
                all.put(
                        key,
                        verdicts.of(key, late.value(), true)
                                .adding(() -> window.ended(late.time()) + LateLook.remark(late)));
            }
        });
        return new MeasureWindow.KeyVerdicts(now.watched(), List.copyOf(all.values()));
    }

    /** The evaluation, remembering what was found. */
    EvaluationContext done() {
        return look.done();
    }

    private Inquiry<Duration> lateness() {
        boolean everyRun = look.outlastsWindow() || look.isConfirming();
        List<Span> runs = hasLowerLimit ? look.runs(everyRun, Duration.ofDays(1)) : List.of();
        if (runs.isEmpty()) {
            return Inquiry.done(Duration.ZERO);
        }
        Duration interval = Duration.between(
                monitor.schedule().latest(context.at()), monitor.schedule().next(context.at()));
        Duration precision = Collections.max(List.of(
                FINEST_PRECISION,
                everyRun ? Collections.min(List.of(interval, window.length(), USUAL_PRECISION)) : USUAL_PRECISION,
                look.reach().dividedBy(MOST_BUCKETS).truncatedTo(ChronoUnit.SECONDS)));
        Span rows = new Span(
                Objects.requireNonNull(runs.get(0).start()).minus(lag),
                context.at().minus(lag));
        return Inquiry.ask(new Need.Lateness(monitor, rows, window.length(), precision, everyRun));
    }

    private Verdict confirmed(Verdict present, Verdict complete) {
        boolean above = present.status() == Verdict.Status.BREACH && !verdicts.isBelow(present);
        if (above || !(verdicts.isBelow(present) || verdicts.isBelow(complete))) {
            return present;
        }
        String remark =
                "; rows come up to " + Durations.format(look.lateness()) + " late, so this window ended that long ago";
        return verdicts.isBelow(complete) || complete.status() == Verdict.Status.OK
                ? complete.adding(() -> remark)
                : verdicts.unknown(present.key());
    }
}
