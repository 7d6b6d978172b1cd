package dev.belfry.notifiers.chart;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Stream;

/**
 * Round ticks that take in every value and limit of a chart.
 *
 * @param ticks lowest first
 */
record ValueAxis(List<Tick> ticks) {
    private static final int STEPS = 4;
    private static final int LONGEST_LABEL = 12;

    private static final List<Scale> NUMBERS =
            List.of(new Scale(1e9, "B"), new Scale(1e6, "M"), new Scale(1e3, "k"), new Scale(1, ""));
    private static final List<Scale> TIMES =
            List.of(new Scale(86_400, "d"), new Scale(3_600, "h"), new Scale(60, "m"), new Scale(1, "s"));

    record Tick(double value, String label) {}

    private record Scale(double size, String suffix) {}

    static ValueAxis of(Chart chart) {
        DoubleSummaryStatistics range = chart.points().stream()
                .flatMap(point -> Stream.of(point.value(), point.low(), point.high()))
                .filter(value -> value != null && Double.isFinite(value))
                .mapToDouble(Double::doubleValue)
                .summaryStatistics();
        double largest = Math.max(Math.abs(range.getMin()), Math.abs(range.getMax()));
        List<Scale> scales = chart.unit() == Chart.Unit.SECONDS ? TIMES : NUMBERS;
        Scale scale = scales.stream()
                .filter(candidate -> largest >= 2 * candidate.size())
                .findFirst()
                .orElse(scales.get(scales.size() - 1));
        double least = range.getMin() / scale.size();
        double most = range.getMax() / scale.size();
        double spread = most > least ? most / STEPS - least / STEPS : Math.max(1, Math.abs(most)) / STEPS;
        BigDecimal step = roundStep(Math.max(spread, Math.max(Math.abs(most) * 1e-9, 1e-300)));
        // The highest tick is above the highest value, and so is never the lowest tick too.
        long first = (long) Math.floor(least / step.doubleValue());
        long last = (long) Math.floor(most / step.doubleValue()) + 1;
        List<Tick> ticks = new ArrayList<>();
        for (long i = first; i <= last; i++) {
            BigDecimal tick = step.multiply(BigDecimal.valueOf(i)).stripTrailingZeros();
            String plain = tick.toPlainString();
            String label = plain.length() <= LONGEST_LABEL ? plain : tick.toString();
            ticks.add(new Tick(tick.doubleValue() * scale.size(), i == 0 ? "0" : label + scale.suffix()));
        }
        return new ValueAxis(ticks);
    }

    /** From 0 at the lowest tick to 1 at the highest. */
    double share(double value) {
        double low = ticks.get(0).value();
        double share = (value - low) / (ticks.get(ticks.size() - 1).value() - low);
        return share > 0 ? Math.min(1, share) : 0;
    }

    /** One, two or five times a power of ten. */
    private static BigDecimal roundStep(double atLeast) {
        int exponent = (int) Math.floor(Math.log10(atLeast));
        double leading = atLeast / Math.pow(10, exponent);
        return BigDecimal.valueOf(leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10)
                .scaleByPowerOfTen(exponent);
    }
}
