package dev.belfry.engine.querying.criteria.anomaly;

import dev.belfry.engine.querying.criteria.series.DayOfMonth;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Generated daily volumes of healthy tables. */
record Volume(String name, Shape shape) {
    static final int DAYS = 260;

    interface Shape {
        /** Each day's volume, given its ordinary one and the dates. It is asked in order. */
        IntToDoubleFunction of(IntToDoubleFunction ordinary, LocalDate first, Random random);
    }

    static final List<Volume> ALL = List.of(
            new Volume("weekly", (usual, first, random) -> usual),
            scaled("growing by 2% a day", day -> Math.pow(1.02, day)),
            scaled("growing from nothing", day -> day + 1),
            scaled("declining by 1% a day", day -> Math.pow(0.99, day)),
            scaled("being retired", day -> Math.max(0, Math.min(1, (220 - day) / 80.0))),
            scaled("seasonal", day -> 1 + 0.4 * Math.sin(day / 20.0)),
            new Volume("wandering", (usual, first, random) -> {
                double[] level = {0};
                return day -> usual.applyAsDouble(day) * Math.exp(level[0] += 0.02 * random.nextGaussian());
            }),
            new Volume("heavy-tailed", (usual, first, random) -> day -> {
                double squares = random.doubles(4)
                        .map(unused -> Math.pow(random.nextGaussian(), 2))
                        .sum();
                return usual.applyAsDouble(day) * Math.exp(0.02 * random.nextGaussian() / Math.sqrt(squares / 4));
            }),
            new Volume("a few hundred", (usual, first, random) -> day -> 300 + 17 * random.nextGaussian()),
            on("weekdays only", 1, 0, day -> day.getDayOfWeek().getValue() <= 5),
            on("Mondays only", 1, 0, day -> day.getDayOfWeek().getValue() == 1),
            on("tripled at month end", 3, 1, day -> DayOfMonth.FROM_END.number(day) == 1),
            on("half again at month end", 1.5, 1, day -> DayOfMonth.FROM_END.number(day) == 1),
            on("doubled in the last three days", 2, 1, day -> DayOfMonth.FROM_END.number(day) <= 3),
            on("doubled on the 1st and 15th", 2, 1, day -> day.getDayOfMonth() == 1 || day.getDayOfMonth() == 15),
            on("tripled on the last weekday", 3, 1, day -> DayOfMonth.WEEKDAY_FROM_END.number(day) == 1),
            on("only on the 5th", 1, 0, day -> day.getDayOfMonth() == 5),
            on("only on the first weekday", 1, 0, day -> DayOfMonth.WEEKDAY_FROM_START.number(day) == 1),
            on("paused on the 2nd Sunday", 0, 1, day -> DayOfMonth.NAMED_DAY.number(day) == 14));

    static Volume named(String name) {
        return ALL.stream()
                .filter(volume -> volume.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** With 1% to 7% of noise. Unless some days are empty, weekends have 30% to 100% of a weekday's rows. */
    double[] values(LocalDate first, Random random) {
        double noise = random.nextDouble(0.01, 0.07);
        double weekend = name.contains("only") ? 1 : random.nextDouble(0.3, 1);
        IntToDoubleFunction usual = day -> 50_000
                * (first.plusDays(day).getDayOfWeek().getValue() > 5 ? weekend : 1)
                * (1 + noise * random.nextGaussian());
        return IntStream.range(0, DAYS)
                .mapToDouble(shape.of(usual, first, random))
                .map(Math::rint)
                .toArray();
    }

    @Override
    public String toString() {
        return name;
    }

    private static Volume scaled(String name, IntToDoubleFunction factor) {
        return new Volume(name, (usual, first, random) -> day -> usual.applyAsDouble(day) * factor.applyAsDouble(day));
    }

    private static Volume on(String name, double factor, double otherwise, Predicate<LocalDate> days) {
        return new Volume(
                name,
                (usual, first, random) ->
                        day -> usual.applyAsDouble(day) * (days.test(first.plusDays(day)) ? factor : otherwise));
    }
}
