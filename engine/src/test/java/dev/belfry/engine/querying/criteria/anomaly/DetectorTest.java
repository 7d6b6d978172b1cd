package dev.belfry.engine.querying.criteria.anomaly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Periods;
import dev.belfry.rules.criteria.Anomaly;
import dev.belfry.rules.criteria.Anomaly.Direction;
import dev.belfry.rules.model.Sensitivity;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DetectorTest {
    private static final Instant MONDAY = Instant.parse("2024-01-01T00:00:00Z");
    private static final Duration HOUR = Duration.ofHours(1);
    private static final int DAY = 24;
    private static final int WEEK = 7 * DAY;
    private static final Anomaly DEFAULTS = anomaly(Direction.BOTH, Sensitivity.MEDIUM, 0);

    @Test
    void catchesThreeHourHalvingsThoughOneComesEveryWeekAndSeldomPagesFalsely() {
        int caught = 0;
        long falsePages = 0;
        for (int seed = 0; seed < 20; seed++) {
            double[] series = shaped(24 * WEEK, seed);
            Random random = new Random(seed);
            Set<Integer> halved = new HashSet<>();
            for (int week = 4; week < 24; week++) {
                int start = week * WEEK + random.nextInt(WEEK - 4);
                scale(series, start, start + 3, 0.5);
                halved.addAll(List.of(start, start + 1, start + 2));
            }
            List<Integer> pages = pages(series, DEFAULTS);
            caught += (int) pages.stream()
                    .filter(halved::contains)
                    .map(hour -> hour / WEEK)
                    .distinct()
                    .count();
            falsePages += pages.stream().filter(hour -> !halved.contains(hour)).count();
        }
        assertThat(caught).as("of 400 halvings").isGreaterThanOrEqualTo(380);
        assertThat(falsePages).as("in 20 series").isLessThanOrEqualTo(10);
    }

    @Test
    void anIncidentStaysOpenWhileItLastsAndNoLonger() {
        double[] series = shaped(6 * WEEK, 7);
        scale(series, 5 * WEEK, 5 * WEEK + 30, 0);
        assertThat(unusual(series, DEFAULTS))
                .isEqualTo(IntStream.range(5 * WEEK, 5 * WEEK + 30).boxed().toList());
    }

    @Test
    void aLastingShiftPagesOnceAndBecomesTheNewNormal() {
        double[] series = shaped(12 * WEEK, 2);
        scale(series, 5 * WEEK + 10, series.length, 2);
        scale(series, 7 * WEEK, 7 * WEEK + 3, 0.5);
        assertThat(pages(series, DEFAULTS)).containsExactly(5 * WEEK + 10, 7 * WEEK);
        assertThat(unusual(series, DEFAULTS)).noneMatch(hour -> hour > 5 * WEEK + 4 * DAY && hour < 7 * WEEK);
    }

    @Test
    void aFallToNothingStaysOpenForAboutAWeek() {
        double[] series = shaped(10 * WEEK, 7);
        scale(series, 5 * WEEK, series.length, 0);
        assertThat(pages(series, DEFAULTS)).containsExactly(5 * WEEK);
        assertThat(unusual(series, DEFAULTS)).hasSizeBetween(6 * DAY, 10 * DAY);
    }

    @Test
    void aHugeSpikeHidesNeitherALaterDropNorASmallerSpike() {
        double[] series = shaped(7 * WEEK, 3);
        scale(series, 5 * WEEK, 5 * WEEK + 1, 1000);
        scale(series, 5 * WEEK + 50, 5 * WEEK + 51, 0.5);
        scale(series, 6 * WEEK, 6 * WEEK + 1, 2);
        assertThat(pages(series, DEFAULTS)).containsExactly(5 * WEEK, 5 * WEEK + 50, 6 * WEEK);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
    void aQuietWeekendIsNoAnomalyOnWhicheverDayShortPeriodsBegin(int firstDay) {
        int periods = 288;
        Random random = new Random(firstDay);
        double[] series =
                series((firstDay + 16) * periods, i -> (i / periods % 7 >= 5 ? 300 : 1000) + random.nextInt(5));
        Anomaly anomaly =
                new Anomaly("count(*)", Duration.ofMinutes(5), Direction.BOTH, Sensitivity.MEDIUM, BigDecimal.ZERO);
        Detector detector = detector(series, firstDay * periods, anomaly);

        assertThat(IntStream.range(detector.warmUp(), 16 * periods)
                        .filter(i -> detector.at(i).isUnusual()))
                .isEmpty();
    }

    @Test
    void aConstantSeriesMayWobbleByAHair() {
        double[] series = series(3 * WEEK, hour -> hour == 400 ? 1001 : hour == 450 ? 900 : 1000);
        assertThat(unusual(series, DEFAULTS)).containsExactly(450);
    }

    @Test
    void aRareEventThatHasComeBeforeIsNoAnomalyButABurstIs() {
        double[] series = series(8 * WEEK, hour -> hour == 1200 ? 20 : hour % 131 == 0 ? 1 : 0);
        assertThat(unusual(series, DEFAULTS)).containsExactly(1200);
    }

    @Test
    void aNightlyOrWeeklyJobThatDoesNotRunIsAnAnomaly() {
        for (int every : List.of(DAY, WEEK)) {
            double[] series = series(6 * WEEK, hour -> hour % every == 3 && hour != 5 * WEEK + 3 ? 500 : 0);
            assertThat(unusual(series, DEFAULTS)).containsExactly(5 * WEEK + 3);
        }
    }

    @Test
    void aNoisySeriesGetsAWideBand() {
        Random random = new Random(4);
        double[] series = series(20 * WEEK, hour -> 1000 + 300 * random.nextGaussian());
        assertThat(pages(series, DEFAULTS)).hasSizeLessThanOrEqualTo(3);
    }

    @Test
    void directionFloorAndSensitivityNarrowWhatCounts() {
        double[] series = shaped(6 * WEEK, 5);
        scale(series, 900, 901, 0.4);
        scale(series, 950, 951, 3);
        assertThat(pages(series, anomaly(Direction.DROP, Sensitivity.MEDIUM, 0)))
                .containsExactly(900);
        assertThat(pages(series, anomaly(Direction.SPIKE, Sensitivity.MEDIUM, 0)))
                .containsExactly(950);
        assertThat(pages(series, anomaly(Direction.BOTH, Sensitivity.MEDIUM, 5000)))
                .isEmpty();
        assertThat(Stream.of(Sensitivity.values())
                        .map(level -> detector(series, 0, anomaly(Direction.BOTH, level, 0))
                                .at(900)
                                .band()
                                .low()))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void aFindingDependsOnlyOnItsReachBeforeIt() {
        Duration per = Duration.ofMinutes(30);
        double[] series = shaped(30 * WEEK, 6);
        scale(series, 25 * WEEK, 25 * WEEK + 40, 0.7);
        Anomaly anomaly = new Anomaly("count(*)", per, Direction.BOTH, Sensitivity.MEDIUM, BigDecimal.ZERO);
        Detector whole = detector(series, 0, anomaly);
        for (int period = 25 * WEEK - 5; period < 26 * WEEK; period += 7) {
            int reach = (int) Detector.reach(per).dividedBy(per);
            Detector bounded = detector(Arrays.copyOf(series, period + 1), period - reach, anomaly);
            assertThat(bounded.at(reach)).isEqualTo(whole.at(period));
        }
    }

    private static double[] shaped(int hours, long seed) {
        Random random = new Random(seed);
        return series(
                hours,
                hour -> 1000
                        * (1 + 0.5 * Math.sin(2 * Math.PI * hour / DAY))
                        * (hour % WEEK >= 5 * DAY ? 0.6 : 1)
                        * (1 + 0.05 * random.nextGaussian()));
    }

    private static double[] series(int hours, IntToDoubleFunction value) {
        return IntStream.range(0, hours).mapToDouble(value).toArray();
    }

    private static void scale(double[] series, int from, int to, double factor) {
        IntStream.range(from, to).forEach(hour -> series[hour] *= factor);
    }

    private static Anomaly anomaly(Direction direction, Sensitivity sensitivity, int floor) {
        return new Anomaly("count(*)", HOUR, direction, sensitivity, BigDecimal.valueOf(floor));
    }

    private static Detector detector(double[] series, int first, Anomaly anomaly) {
        NumberedPeriods timeline = new NumberedPeriods(
                new Periods(anomaly.per(), ZoneOffset.UTC),
                null,
                MONDAY.plus(anomaly.per().multipliedBy(first)),
                MONDAY.plus(anomaly.per().multipliedBy(series.length)));
        return new Detector(timeline, period -> series[first + period], anomaly);
    }

    private static List<Integer> unusual(double[] series, Anomaly anomaly) {
        Detector detector = detector(series, 0, anomaly);
        return IntStream.range(detector.warmUp(), series.length)
                .filter(hour -> detector.at(hour).isUnusual())
                .boxed()
                .toList();
    }

    private static List<Integer> pages(double[] series, Anomaly anomaly) {
        List<Integer> unusual = unusual(series, anomaly);
        return unusual.stream().filter(hour -> !unusual.contains(hour - 1)).toList();
    }
}
