package dev.belfry.engine.alerting.replay.tune;

import dev.belfry.notifiers.text.Text;
import dev.belfry.rules.criteria.Anomaly;
import dev.belfry.rules.criteria.Freshness;
import dev.belfry.rules.criteria.LearnedFreshness;
import dev.belfry.rules.criteria.Measure;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that are worth trying for a monitor, each list with the smallest change first. */
final class Candidates {
    private static final int LIMITS_TRIED = 24;
    private static final List<Integer> EVALUATIONS_WAITED = List.of(1, 2, 3, 5, 10, 15, 20, 30, 45, 60);
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);
    private static final List<Duration> ROUND_AGES = Stream.of("1s", "1m", "5m", "15m", "1h", "6h", "1d")
            .map(Durations::parse)
            .toList();

    private Candidates() {}

    /** Longer values of {@code for}. Each ends on a scheduled instant, since only those were evaluated. */
    static List<Duration> waits(Monitor monitor, Instant from) {
        // An age passes a later limit just as it outlasts `for`, and the limit says so more plainly.
        if (monitor.what() instanceof Freshness || monitor.what().scoresDays()) {
            return List.of();
        }
        Instant first = monitor.schedule().next(from);
        Duration interval = Duration.between(first, monitor.schedule().next(first));
        Duration longest = Collections.max(List.of(LONGEST_WAIT, interval.multipliedBy(interval.toDays() > 0 ? 0 : 2)));
        return EVALUATIONS_WAITED.stream()
                .map(interval::multipliedBy)
                .filter(wait -> wait.compareTo(monitor.lifecycle().pendingFor()) > 0 && wait.compareTo(longest) <= 0)
                .toList();
    }

    /** The settings with which the monitor has to be evaluated. */
    static List<Setting> sensitivities(Criterion what) {
        if (what instanceof Anomaly anomaly) {
            return below(
                    anomaly.sensitivity(),
                    lower ->
                            new Anomaly(anomaly.measure(), anomaly.per(), anomaly.direction(), lower, anomaly.floor()));
        }
        return what instanceof LearnedFreshness learned
                ? below(learned.sensitivity(), LearnedFreshness::new)
                : List.of();
    }

    private static List<Setting> below(Sensitivity now, Function<Sensitivity, Criterion> criterion) {
        return Stream.of(Sensitivity.MEDIUM, Sensitivity.LOW)
                .filter(lower -> lower.compareTo(now) < 0)
                .map(lower -> Setting.evaluated("sensitivity", Text.lowerCase(lower), criterion.apply(lower)))
                .toList();
    }

    /** One limit at a time is moved to a round number just past the peak of some breach. */
    static List<Setting> limits(Monitor monitor, List<Breach> breaches) {
        List<BigDecimal> highs = breaches.stream()
                .flatMap(breach -> Stream.ofNullable(breach.most()))
                .toList();
        List<BigDecimal> lows = breaches.stream()
                .flatMap(breach -> Stream.ofNullable(breach.least()))
                .toList();
        List<Setting> settings = new ArrayList<>();
        if (monitor.what() instanceof Measure measure) {
            for (Limits<BigDecimal> above : moved(
                    measure.above(),
                    rounded(highs, measure.above(), RoundingMode.CEILING),
                    Comparator.naturalOrder())) {
                settings.add(new Setting(
                        "above",
                        yaml(above, monitor, BigDecimal::toPlainString),
                        null,
                        (value, before) -> severity(value, above, measure.below())));
            }
            for (Limits<BigDecimal> below : moved(
                    measure.below(), rounded(lows, measure.below(), RoundingMode.FLOOR), Comparator.reverseOrder())) {
                settings.add(new Setting(
                        "below",
                        yaml(below, monitor, BigDecimal::toPlainString),
                        null,
                        (value, before) -> severity(value, measure.above(), below)));
            }
        } else if (monitor.what() instanceof Freshness freshness) {
            Function<BigDecimal, Duration> age =
                    value -> Duration.ofMillis(value.movePointRight(3).longValue())
                            .minus(monitor.which().lag());
            List<Duration> ages =
                    highs.stream().map(age).map(Candidates::roundedUp).toList();
            for (Limits<Duration> maxAge : moved(freshness.maxAge(), ages, Comparator.naturalOrder())) {
                settings.add(new Setting(
                        "freshness",
                        yaml(maxAge, monitor, limit -> Durations.format(limit).replace(" ", "")),
                        null,
                        (value, before) -> maxAge.worst(
                                        limit -> age.apply(value).compareTo(limit) > 0)
                                .map(Limits.Passed::severity)
                                .orElse(null)));
            }
        }
        return settings;
    }

    /** A limit stays short of that of the next severity. */
    private static <T> List<Limits<T>> moved(Limits<T> limits, List<T> peaks, Comparator<T> outwards) {
        List<Limits<T>> all = new ArrayList<>();
        new TreeMap<>(limits.bySeverity()).forEach((severity, limit) -> {
            List<T> possible = peaks.stream()
                    .filter(peak -> outwards.compare(peak, limit) > 0)
                    .filter(peak -> limits.bySeverity().entrySet().stream()
                            .noneMatch(other ->
                                    other.getKey().exceeds(severity) && outwards.compare(peak, other.getValue()) >= 0))
                    .distinct()
                    .sorted(outwards)
                    .toList();
            for (T peak : thinned(possible)) {
                Map<Severity, T> changed = new HashMap<>(limits.bySeverity());
                changed.put(severity, peak);
                all.add(new Limits<>(changed));
            }
        });
        return all;
    }

    /** An even choice, and all of the outermost, since the line between noise and real trouble is usually there. */
    private static <T> List<T> thinned(List<T> values) {
        if (values.size() <= LIMITS_TRIED) {
            return values;
        }
        int last = values.size() - 1;
        return IntStream.concat(
                        IntStream.range(0, LIMITS_TRIED).map(i -> i * last / (LIMITS_TRIED - 1)),
                        IntStream.rangeClosed(last - LIMITS_TRIED, last))
                .distinct()
                .sorted()
                .mapToObj(values::get)
                .toList();
    }

    /** To two digits, or to more where that would swallow the distance from the limit, as with 99.7 against 99.9. */
    private static List<BigDecimal> rounded(List<BigDecimal> peaks, Limits<BigDecimal> limits, RoundingMode outwards) {
        int digits = limits.bySeverity().values().stream()
                .mapToInt(limit -> limit.stripTrailingZeros().precision())
                .max()
                .orElse(0);
        var context = new MathContext(Math.max(2, digits), outwards);
        return peaks.stream()
                .map(peak -> peak.round(context).stripTrailingZeros())
                .toList();
    }

    private static Duration roundedUp(Duration age) {
        Duration step = ROUND_AGES.stream()
                .filter(round -> round.multipliedBy(5).compareTo(age) <= 0)
                .reduce(ROUND_AGES.get(0), (smaller, larger) -> larger);
        return step.multipliedBy(age.minusMillis(1).dividedBy(step) + 1);
    }

    private static @Nullable Severity severity(BigDecimal value, Limits<BigDecimal> above, Limits<BigDecimal> below) {
        Severity high = above.worst(limit -> value.compareTo(limit) > 0)
                .map(Limits.Passed::severity)
                .orElse(null);
        Severity low = below.worst(limit -> value.compareTo(limit) < 0)
                .map(Limits.Passed::severity)
                .orElse(null);
        return high == null || (low != null && low.exceeds(high)) ? low : high;
    }

    private static <T> String yaml(Limits<T> limits, Monitor monitor, Function<T, String> text) {
        Map<Severity, T> all = new TreeMap<>(limits.bySeverity());
        T only = all.size() == 1 ? all.get(monitor.severity()) : null;
        return only != null
                ? text.apply(only)
                : all.entrySet().stream()
                        .map(limit -> limit.getKey() + ": " + text.apply(limit.getValue()))
                        .collect(Collectors.joining(", ", "{", "}"));
    }
}
