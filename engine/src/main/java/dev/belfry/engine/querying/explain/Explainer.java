package dev.belfry.engine.querying.explain;

import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Which;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a breaching measure again, split by each column of {@code explain}. All keys of a monitor share the reads. */
public final class Explainer {
    public static final int MOST_MONITORS = 20;
    private static final int MOST_KEYS = 100;
    private static final int MOST_FINDINGS = 2;
    /** Rows may have come since the verdict. */
    private static final double TOLERANCE = 0.05;

    private static final Pattern COUNT_OR_SUM = Pattern.compile("(?i)\\b(count|count_?if|sum)\\s*\\(");

    /** @param failed whether the text says why there is no explanation. It may then quote the database */
    public record Explanation(BreachingKey breach, String text, boolean failed) {}

    private record Reading(Named column, Span span, String measure) {}

    private final Evaluator evaluator;
    private final Monitor monitor;
    private final Instant at;
    private final Comparison comparison;
    private final Map<Reading, Map<Key, Map<String, Double>>> parts = new HashMap<>();
    private final Map<Reading, RuntimeException> failures = new HashMap<>();
    private final Map<Key, Optional<Number>> totals;

    private Explainer(Evaluator evaluator, Monitor monitor, Instant at, Comparison comparison) {
        this.evaluator = evaluator;
        this.monitor = monitor;
        this.at = at;
        this.comparison = comparison;
        this.totals = read(List.of(), comparison.judged(), comparison.measure());
    }

    /** It never throws. A breach of which nothing can be said is left out. */
    public static List<Explanation> explain(Evaluator evaluator, List<BreachingKey> breaches) {
        return Lists.grouped(breaches, breach -> List.of(breach.monitor().id(), breach.at())).values().stream()
                .limit(MOST_MONITORS)
                .flatMap(alike -> ofOneMonitor(evaluator, alike.subList(0, Math.min(alike.size(), MOST_KEYS))))
                .toList();
    }

    private static Stream<Explanation> ofOneMonitor(Evaluator evaluator, List<BreachingKey> breaches) {
        BreachingKey first = breaches.get(0);
        try {
            Explainer explainer = Comparison.of(first.monitor(), first.at())
                    .map(comparison -> new Explainer(evaluator, first.monitor(), first.at(), comparison))
                    .orElse(null);
            return explainer == null ? Stream.empty() : breaches.stream().flatMap(explainer::explain).toList().stream();
        } catch (RuntimeException e) {
            return Stream.of(failure(first, e));
        }
    }

    private static Explanation failure(BreachingKey breach, RuntimeException e) {
        return new Explanation(
                breach, "explain failed: " + Objects.requireNonNullElse(e.getMessage(), e.toString()), true);
    }

    /** A column that cannot be read does not keep the others from being tried. */
    private Stream<Explanation> explain(BreachingKey breach) {
        Verdict verdict = breach.verdict();
        double value = verdict.value() == null ? 0 : verdict.value().doubleValue();
        Evidence.Band band = verdict.evidence().get().band();
        Double limit = band.high() != null && value > band.high() ? band.high() : band.low();
        boolean above = band.high() != null && value > band.high();
        double total =
                totals.getOrDefault(verdict.key(), Optional.empty()).orElse(0).doubleValue();
        // The breach may be of an earlier period or window, as under `review` or for late rows.
        if (limit == null || (!above && value >= limit) || !isNear(total, value)) {
            return Stream.empty();
        }
        List<Shares.Finding> findings = new ArrayList<>();
        List<Explanation> all = new ArrayList<>();
        for (Named column : monitor.wording().explain()) {
            try {
                finding(column, verdict.key(), total, limit, above ? 1 : -1).ifPresent(findings::add);
            } catch (RuntimeException e) {
                all.add(failure(breach, e));
            }
        }
        if (!findings.isEmpty() || all.isEmpty()) {
            all.add(new Explanation(breach, inWords(findings), false));
        }
        return all.stream();
    }

    private String inWords(List<Shares.Finding> findings) {
        return findings.isEmpty()
                ? monitor.wording().explain().stream()
                        .map(Named::name)
                        .collect(Collectors.joining(" or ", "no value of ", " stands out"))
                : findings.stream()
                        .sorted(Comparator.comparing(Shares.Finding::strength).reversed())
                        .limit(MOST_FINDINGS)
                        .map(Shares.Finding::words)
                        .collect(Collectors.joining(", and "));
    }

    private Optional<Shares.Finding> finding(Named column, Key key, double total, double limit, int sign) {
        Map<String, Double> now = split(column, comparison.judged(), comparison.measure(), key);
        if (!COUNT_OR_SUM.matcher(comparison.measure()).find() || !isNear(Shares.sum(now), total)) {
            return Shares.pastLimit(
                    column.name(), now, split(column, comparison.judged(), "count(*)", key), limit, sign);
        }
        for (Span span : comparison.usual()) {
            Map<String, Double> usual = new HashMap<>(split(column, span, comparison.measure(), key));
            usual.replaceAll((value, amount) -> amount / comparison.periods());
            if (!usual.isEmpty() && sign * (total - Shares.sum(usual)) > 0 && !isNear(total, Shares.sum(usual))) {
                return Shares.ofChange(column.name(), now, usual, sign);
            }
        }
        return sign > 0 ? Shares.ofTotal(column.name(), now) : Optional.empty();
    }

    /** One key's measure for each value of the column. */
    private Map<String, Double> split(Named column, Span span, String measure, Key key) {
        Reading reading = new Reading(column, span, measure);
        RuntimeException failed = failures.get(reading);
        if (failed != null) {
            throw failed;
        }
        try {
            return parts.computeIfAbsent(reading, this::read).getOrDefault(key, Map.of());
        } catch (RuntimeException e) {
            failures.put(reading, e);
            throw e;
        }
    }

    private Map<Key, Map<String, Double>> read(Reading reading) {
        List<String> names = monitor.which().keyNames();
        // Under a name that no column of `by` has.
        Named further =
                new Named("explain " + reading.column().name(), reading.column().sql());
        Map<Key, Map<String, Double>> byKey = new HashMap<>();
        read(List.of(further), reading.span(), reading.measure())
                .forEach((whole, amount) -> amount.map(Number::doubleValue)
                        .filter(Double::isFinite)
                        .ifPresent(finite -> byKey.computeIfAbsent(
                                        new Key(names, whole.values().subList(0, names.size())),
                                        unused -> new LinkedHashMap<>())
                                .put(Objects.requireNonNullElse(whole.values().get(names.size()), "NULL"), finite)));
        return byKey;
    }

    /** Without {@code append_only}, so that nothing is kept for a read that is made once. */
    private Map<Key, Optional<Number>> read(List<Named> further, Span span, String measure) {
        Which own = monitor.which();
        List<Named> by = Stream.concat(own.by().stream(), further.stream()).toList();
        Which rows = new Which(
                own.from(), own.time(), own.zone(), own.where(), by, null, own.forgetAfter(), own.lag(), false);
        return evaluator.answer(Inquiry.ask(new Need.Aggregate(monitor.with(rows, monitor.what()), span, measure)), at);
    }

    private static boolean isNear(double one, double other) {
        return Math.abs(one - other) <= TOLERANCE * Math.max(Math.abs(one), Math.abs(other));
    }
}
