package dev.belfry.engine.querying.criteria.rhythm;

import static java.time.temporal.TemporalAdjusters.dayOfWeekInMonth;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Generated load times of healthy tables, and how soon after the first missed load a stop must be noticed. */
@SuppressWarnings("ImmutableEnumChecker")
enum Cadence {
    EVERY_FIVE_MINUTES("PT25M", random -> paused(() -> 5 + random.nextGaussian() / 10)),
    EVERY_QUARTER_HOUR("PT45M", random -> paused(() -> 15 + random.nextGaussian())),
    HOURLY("PT2H30M", random -> at(random, day -> true, 5, hours(0, 24))),
    HOURLY_BUT_SKIPPING("PT4H", random -> skipping(random, 0.02, at(random, day -> true, 5, hours(0, 24)))),
    HOURLY_BUT_FOR_SUNDAY_MORNING(
            "PT10H",
            random -> at(random, day -> true, 5, hours(0, 24)).stream()
                    .filter(time -> time.atZone(ZoneOffset.UTC).getDayOfWeek() != DayOfWeek.SUNDAY
                            || time.atZone(ZoneOffset.UTC).getHour() > 5)
                    .toList()),
    OFFICE_HOURS("PT66H", random -> at(random, Cadence::isWeekday, 5, hours(8, 19))),
    BUSY_OFFICE_ON_ANOTHER_CLOCK(
            "PT66H",
            random -> paused(() -> 4).stream()
                    .filter(time -> isWeekday(LocalDate.ofInstant(time, berlin()))
                            && time.atZone(berlin()).getHour() / 9 == 1)
                    .toList()),
    EVERY_SIX_HOURS("PT3H", random -> at(random, day -> true, 15, 0, 6, 12, 18)),
    THREE_UNEVEN("PT3H30M", random -> at(random, day -> true, 15, 6, 12, 14)),
    NIGHTLY("PT6H", random -> at(random, day -> true, 40, random.nextInt(24))),
    NIGHTLY_ON_ANOTHER_CLOCK("PT9H", random -> at(random, berlin(), day -> true, 20, 2)),
    NIGHTLY_AT_A_LOOSE_TIME("PT36H", random -> at(random, day -> true, 180, 0)),
    NIGHTLY_BUT_SKIPPING("P15D", random -> skipping(random, 0.25, at(random, day -> true, 20, 3))),
    WEEKDAYS("PT6H", random -> at(random, Cadence::isWeekday, 30, 6)),
    THREE_DAYS_A_WEEK("PT9H", random -> at(random, day -> day.getDayOfWeek().getValue() % 2 == 0, 30, 22)),
    EVERY_36_HOURS("PT12H", random -> paused(() -> 36 * 60 + 10 * random.nextGaussian())),
    WEEKLY("PT36H", random -> at(random, day -> day.getDayOfWeek() == DayOfWeek.MONDAY, 60, 4)),
    FORTNIGHTLY("P5D", random -> at(random, day -> day.toEpochDay() % 14 == 0, 30, 4)),
    FIRST_OF_THE_MONTH("P4D", random -> at(random, day -> day.getDayOfMonth() == 1, 30, 4)),
    LAST_OF_THE_MONTH("P4D", random -> at(random, day -> day.plusDays(1).getDayOfMonth() == 1, 30, 20)),
    SECOND_TUESDAY(
            "P4D", random -> at(random, day -> day.equals(day.with(dayOfWeekInMonth(2, DayOfWeek.TUESDAY))), 30, 9)),
    AT_RANDOM("PT15H", random -> paused(() -> 45 * random.nextExponential())),
    SELDOM_AT_RANDOM("P16D", random -> paused(() -> 720 * random.nextExponential())),
    IN_BURSTS("P4D", random -> paused(() -> (random.nextInt(10) == 0 ? 180 : 3) * random.nextExponential())),
    AT_RANDOM_MOSTLY_BY_DAY(
            "PT14H",
            random -> paused(() -> 10 * random.nextExponential()).stream()
                    .filter(time -> time.atZone(ZoneOffset.UTC).getHour() >= 8 || random.nextInt(12) == 0)
                    .toList());

    static final LocalDate FIRST_DAY = LocalDate.parse("2023-10-02");
    static final Instant START = FIRST_DAY.atStartOfDay(ZoneOffset.UTC).toInstant();
    static final int DAYS = 280;

    final Duration noticedWithin;
    private final Function<Random, List<Instant>> loads;

    Cadence(String noticedWithin, Function<Random, List<Instant>> loads) {
        this.noticedWithin = Duration.parse(noticedWithin);
        this.loads = loads;
    }

    List<Instant> loads(long seed) {
        return loads.apply(new Random(31 * seed + name().hashCode()));
    }

    static Instant day(int day) {
        return START.plus(Duration.ofDays(day));
    }

    static boolean isWeekday(LocalDate day) {
        return day.getDayOfWeek().getValue() <= 5;
    }

    /** At these hours of some days, each time after a delay of about so many minutes. */
    static List<Instant> at(Random random, Predicate<LocalDate> on, int delay, int... hours) {
        return at(random, ZoneOffset.UTC, on, delay, hours);
    }

    static List<Instant> at(Random random, ZoneId zone, Predicate<LocalDate> on, int delay, int... hours) {
        return FIRST_DAY
                .datesUntil(FIRST_DAY.plusDays(DAYS))
                .filter(on)
                .flatMap(day -> IntStream.of(hours)
                        .mapToObj(hour -> day.atTime(hour, 0).atZone(zone).toInstant()))
                .map(time -> time.plusSeconds((long) (60 * delay * Math.exp(0.35 * random.nextGaussian()))))
                .sorted()
                .toList();
    }

    static ZoneId berlin() {
        return ZoneId.of("Europe/Berlin");
    }

    static int[] hours(int from, int to) {
        return IntStream.range(from, to).toArray();
    }

    private static List<Instant> paused(DoubleSupplier minutes) {
        List<Instant> times = new ArrayList<>();
        for (Instant time = START; time.isBefore(day(DAYS)); ) {
            times.add(time);
            time = time.plusSeconds((long) (60 * minutes.getAsDouble()));
        }
        return times;
    }

    private static List<Instant> skipping(Random random, double share, List<Instant> times) {
        return times.stream().filter(time -> random.nextDouble() > share).toList();
    }
}
