package dev.belfry.engine.querying.explain;

import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.support.Words;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Picks the values of one column that account for a breach, and words that. Each map is by value. */
final class Shares {
    private static final int MOST_VALUES = 3;
    private static final int LONGEST_VALUE = 60;
    /** No further value is named once this share is accounted for. */
    private static final double ENOUGH = 2.0 / 3;

    private static final double LEAST = 0.5;
    /**
     * A value with many rows has a large share of any change. To be named, it must have changed this many times more
     * than the rest.
     */
    private static final double STANDS_OUT = 2;

    /** @param strength higher for a larger share by fewer values */
    record Finding(String words, double strength) {}

    private Shares() {}

    /**
     * For a count or a sum.
     *
     * @param sign 1 for a rise and -1 for a drop
     */
    static Optional<Finding> ofChange(String column, Map<String, Double> now, Map<String, Double> usual, int sign) {
        Map<String, Double> changes = new HashMap<>();
        now.forEach((value, amount) -> changes.put(value, sign * amount));
        usual.forEach((value, amount) -> changes.merge(value, -sign * amount, Double::sum));
        List<String> top = top(changes);
        double change = sum(changes, top);
        double usually = sum(usual, top);
        double restUsually = sum(usual) - usually;
        boolean standsOut =
                top.size() < changes.size() && change * restUsually >= STANDS_OUT * (sum(changes) - change) * usually;
        return standsOut
                ? share(column, top, change / sum(changes), sign > 0 ? "the rise" : "the drop")
                : Optional.empty();
    }

    /** For a count or a sum that is too high, where there is nothing to compare it with. */
    static Optional<Finding> ofTotal(String column, Map<String, Double> now) {
        List<String> top = top(now);
        return top.size() < now.size() || now.size() == 1
                ? share(column, top, sum(now, top) / sum(now), "it")
                : Optional.empty();
    }

    /** For an average, a ratio or an extreme, whose parts do not add up: the value with the most rows the furthest out. */
    static Optional<Finding> pastLimit(
            String column, Map<String, Double> now, Map<String, Double> rows, double limit, int sign) {
        Map<String, Double> excess = new HashMap<>(now);
        excess.replaceAll((value, amount) -> sign * (amount - limit) * rows.getOrDefault(value, 1.0));
        excess.values().removeIf(amount -> amount <= 0);
        return top(excess).stream()
                .findFirst()
                .filter(worst -> excess.size() < now.size() && sum(excess, List.of(worst)) > LEAST * sum(excess))
                .map(worst -> new Finding(
                        "it comes mostly from %s, where it is %s"
                                .formatted(
                                        named(column, List.of(worst)),
                                        Numbers.rounded(BigDecimal.valueOf(sum(now, List.of(worst))), null)),
                        sum(excess, List.of(worst)) / sum(excess)));
    }

    static double sum(Map<String, Double> amounts) {
        return amounts.values().stream().mapToDouble(amount -> amount).sum();
    }

    private static double sum(Map<String, Double> amounts, List<String> values) {
        return values.stream()
                .mapToDouble(value -> amounts.getOrDefault(value, 0.0))
                .sum();
    }

    /** The fewest values that account for enough, the largest first. */
    private static List<String> top(Map<String, Double> amounts) {
        List<String> largest = amounts.entrySet().stream()
                .filter(entry -> entry.getValue() > 0)
                .sorted(Map.Entry.<String, Double>comparingByValue(Comparator.reverseOrder())
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(MOST_VALUES)
                .map(Map.Entry::getKey)
                .toList();
        int count = Math.min(1, largest.size());
        while (count < largest.size() && sum(amounts, largest.subList(0, count)) < ENOUGH * sum(amounts)) {
            count++;
        }
        return largest.subList(0, count);
    }

    /** Other values may have moved the other way, so a share can be over 100%. */
    private static Optional<Finding> share(String column, List<String> values, double share, String of) {
        if (!(share >= LEAST) || Double.isInfinite(share)) {
            return Optional.empty();
        }
        long percent = Math.min(100, Math.round(100 * share));
        return Optional.of(
                new Finding(percent + "% of " + of + " is " + named(column, values), percent / 100.0 / values.size()));
    }

    private static String named(String column, List<String> values) {
        return values.stream()
                .map(value -> column + "=" + Words.shortened(value, LONGEST_VALUE))
                .collect(Collectors.joining(" or "));
    }
}
