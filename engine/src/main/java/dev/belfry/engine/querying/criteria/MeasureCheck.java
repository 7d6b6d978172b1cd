package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Measure;
import dev.belfry.rules.model.Durations;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code measure}: an aggregate over a window, against limits. */
public final class MeasureCheck {
    private static final int MAX_MISSED = 1_000;
    private static final Duration FINEST = Duration.ofSeconds(1);
    private static final int BUCKETS_FOR_LATENESS = 120;

    private final Measure measure;
    private final EvaluationContext context;
    private final Monitor monitor;
    private final MeasureVerdicts verdicts;
    private final Duration window;
    private final LateLook look;

    private MeasureCheck(Measure measure, EvaluationContext context) {
        this.measure = measure;
        this.context = context;
        this.monitor = context.monitor();
        this.verdicts = new MeasureVerdicts(measure, context);
        this.window = Objects.requireNonNullElse(measure.window(), Duration.ZERO);
        this.look = new LateLook(context, window);
    }

    public static Inquiry<List<Evaluation>> inquire(Measure measure, EvaluationContext context) {
        return new MeasureCheck(measure, context).inquire();
    }

    /** Earlier windows are read first, so that a row which comes between two reads is not taken for a late one. */
    private Inquiry<List<Evaluation>> inquire() {
        Span span = window.isZero() ? Span.ALL : window(Duration.ZERO);
        return lookBack()
                .then(earlier -> read(span)
                        .then(values -> WatchedKeys.of(context, values.keySet())
                                .then(watched -> judge(watched.keys(), values)
                                        .then(now -> confirmed(watched.keys(), now))
                                        .then(now -> missed(watched)
                                                .then(missed -> SampleRows.attach(monitor, span, withLate(now, earlier))
                                                        .map(shown -> Stream.concat(
                                                                        missed.stream(),
                                                                        next()
                                                                                .judged(
                                                                                        shown,
                                                                                        watched.unlisted(),
                                                                                        watched.remembered())
                                                                                .stream())
                                                                .toList()))))));
    }

    private EvaluationContext next() {
        return window.isZero() ? context : look.done();
    }

    private Span window(Duration earlier) {
        Instant end = context.at().minus(context.which().lag()).minus(earlier);
        return new Span(end.minus(window), end);
    }

    private Inquiry<Map<Key, Optional<Number>>> read(Span span) {
        return Inquiry.ask(new Need.Aggregate(monitor, span, measure.measure()));
    }

    private Inquiry<Optional<Number>> overNoRows() {
        return Inquiry.ask(new Need.OverNoRows(monitor, measure.measure()));
    }

    private Inquiry<List<Verdict>> judge(Set<Key> keys, Map<Key, Optional<Number>> values) {
        if (keys.isEmpty()) {
            return Inquiry.done(List.of(verdicts.of(Key.EMPTY, null, false)));
        }
        return (values.keySet().containsAll(keys) ? Inquiry.done(Optional.<Number>empty()) : overNoRows())
                .map(absent -> {
                    List<Verdict> all = new ArrayList<>(keys.size());
                    for (Key key : keys) {
                        all.add(verdicts.of(
                                key, values.getOrDefault(key, absent).orElse(null), values.containsKey(key)));
                    }
                    return all;
                });
    }

    private boolean looksForLateRows() {
        return !window.isZero()
                && !measure.above().isEmpty()
                && monitor.lifecycle().pendingFor().isZero();
    }

    /** Learns how late rows come, which matters for {@code below}, and which earlier windows they put {@code above}. */
    private Inquiry<Map<Key, List<Need.Breach>>> lookBack() {
        boolean everyRun = look.outlastsWindow() || look.isConfirming();
        List<Span> runs =
                window.isZero() || measure.below().isEmpty() ? List.of() : look.runs(everyRun, Duration.ofDays(1));
        Inquiry<Duration> lateness =
                runs.isEmpty() ? Inquiry.done(Duration.ZERO) : Inquiry.ask(lateness(runs.get(0), everyRun));
        return lateness.then(shown -> {
            look.show(shown);
            Optional<Windows> windows = looksForLateRows() ? look.windows(false) : Optional.empty();
            return windows.map(earlier -> Inquiry.ask(
                            new Need.Breaches(monitor, earlier, measure.measure(), verdicts::above, Set.of(), null)))
                    .orElse(Inquiry.done(Map.of()));
        });
    }

    private Need.Lateness lateness(Span runs, boolean everyRun) {
        Duration lag = context.which().lag();
        Duration gap = Duration.between(
                monitor.schedule().latest(context.at()), monitor.schedule().next(context.at()));
        Duration precision = Collections.max(List.of(
                FINEST,
                everyRun ? Collections.min(List.of(gap, window, Duration.ofMinutes(1))) : Duration.ofMinutes(1),
                look.reach().dividedBy(BUCKETS_FOR_LATENESS * 5).truncatedTo(ChronoUnit.SECONDS)));
        Span span = new Span(
                Objects.requireNonNull(runs.start()).minus(lag), context.at().minus(lag));
        return new Need.Lateness(monitor, span, window, precision, everyRun);
    }

    /** Too few rows may only be late, so {@code below} is then judged on a window old enough to be complete. */
    private Inquiry<List<Verdict>> confirmed(Set<Key> keys, List<Verdict> now) {
        if (window.isZero() || !look.isOn() || measure.below().isEmpty()) {
            return Inquiry.done(now);
        }
        if (now.stream().anyMatch(verdicts::isBelow)) {
            look.confirm();
        }
        Duration lateness = look.lateness();
        if (lateness.isZero() || !look.isConfirming()) {
            return Inquiry.done(now);
        }
        String remark = "; rows come up to " + Durations.format(lateness) + " late, so this window ended that long ago";
        return read(window(lateness))
                .then(values -> judge(keys, values))
                .map(complete -> IntStream.range(0, now.size())
                        .mapToObj(i -> {
                            Verdict own = now.get(i);
                            Verdict older = complete.get(i);
                            boolean above = own.status() == Verdict.Status.BREACH && !verdicts.isBelow(own);
                            if (above || !(verdicts.isBelow(own) || verdicts.isBelow(older))) {
                                return own;
                            }
                            return verdicts.isBelow(older) || older.status() == Verdict.Status.OK
                                    ? older.adding(() -> remark)
                                    : verdicts.unknown(own.key());
                        })
                        .toList());
    }

    private List<Verdict> withLate(List<Verdict> now, Map<Key, List<Need.Breach>> earlier) {
        if (!looksForLateRows() || !look.isOn()) {
            return now;
        }
        look.breaching(now.stream()
                .filter(verdict -> verdict.status() == Verdict.Status.BREACH)
                .map(Verdict::key)
                .collect(Collectors.toSet()));
        earlier.forEach((key, breaches) -> breaches.forEach(breach -> {
            if (look.note(key, breach.episode())) {
                BigDecimal value = Objects.requireNonNull(Numbers.exact(Objects.requireNonNull(breach.value())));
                look.open(key, breach.first().minus(context.which().lag()), value);
            }
        }));
        if (look.open().isEmpty()) {
            return now;
        }
        Map<Key, Verdict> all = new LinkedHashMap<>();
        now.forEach(verdict -> all.put(verdict.key(), verdict));
        look.open().forEach((key, late) -> {
            Verdict own = all.get(key);
            if (own == null ? context.which().discoversKeys() : own.status() != Verdict.Status.BREACH) {
                all.put(
                        key,
                        verdicts.of(key, late.value(), true).adding(() -> ended(late.time()) + LateLook.remark(late)));
            }
        });
        return List.copyOf(all.values());
    }

    private String ended(Instant end) {
        return ", in the window that ended at " + Words.time(end, monitor.timezone());
    }

    /** The evaluations at which a breach began or ended, among the runs that were missed. */
    private Inquiry<List<Evaluation>> missed(WatchedKeys watched) {
        Instant succeeded = context.memory().succeededAt();
        if (window.isZero()
                || succeeded == null
                || !succeeded.plus(window).isBefore(context.at())
                || !monitor.schedule().next(succeeded).isBefore(context.at())) {
            return Inquiry.done(List.of());
        }
        List<Span> runs = List.of(new Span(succeeded.plusMillis(1), context.at()));
        Windows windows =
                new Windows(monitor.schedule(), runs, window, context.which().lag(), false, false, MAX_MISSED);
        Set<Key> known =
                context.which().discoversKeys() ? context.memory().keys().keySet() : watched.keys();
        return overNoRows()
                .then(absent -> Inquiry.ask(new Need.Breaches(
                        monitor, windows, measure.measure(), verdicts::severity, known, absent.orElse(null))))
                .map(all -> {
                    Map<Key, List<Need.Breach>> breaches = new LinkedHashMap<>(all);
                    breaches.keySet().removeIf(key -> !context.which().discoversKeys() && !known.contains(key));
                    breaches.forEach((key, own) -> own.forEach(breach -> look.note(key, breach.episode())));
                    List<Key> keys = watched.and(breaches.keySet());
                    return breaches.values().stream()
                            .flatMap(List::stream)
                            .flatMap(breach -> Stream.of(breach.first(), breach.last(), breach.after()))
                            .filter(run -> run.isBefore(context.at()))
                            .distinct()
                            .sorted()
                            .flatMap(run -> context
                                    .at(run)
                                    .judged(
                                            Lists.mapped(
                                                    keys,
                                                    key -> missedVerdict(
                                                            key, run, breaches.getOrDefault(key, List.of()))),
                                            watched.unlisted(),
                                            watched.remembered())
                                    .stream())
                            .toList();
                });
    }

    private Verdict missedVerdict(Key key, Instant run, List<Need.Breach> breaches) {
        for (Need.Breach breach : breaches) {
            if (!run.isBefore(breach.first()) && !run.isAfter(breach.last())) {
                return verdicts.of(key, breach.value(), false)
                        .adding(() -> ended(breach.first().minus(context.which().lag())));
            }
        }
        return breaches.stream().anyMatch(breach -> breach.after().equals(run))
                ? new Verdict(
                        key,
                        Verdict.Status.OK,
                        null,
                        null,
                        () -> Evidence.of("the breach was over by " + Words.time(run, monitor.timezone())))
                : verdicts.unknown(key);
    }
}
