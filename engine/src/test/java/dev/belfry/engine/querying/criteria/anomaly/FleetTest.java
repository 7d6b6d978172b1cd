package dev.belfry.engine.querying.criteria.anomaly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Periods;
import dev.belfry.rules.criteria.Anomaly;
import dev.belfry.rules.model.Sensitivity;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The detector on generated daily volumes. */
class FleetTest {
    private static final Duration DAY = Duration.ofDays(1);
    private static final LocalDate FIRST = LocalDate.parse("2024-01-01");
    private static final int HISTORY = 126;

    @Test
    void aMissingHalvedOrDoubledDayIsCaughtAndHealthyDaysSeldomPage() {
        int tables = 0;
        int caught = 0;
        int falsePages = 0;
        for (Volume volume : Volume.ALL) {
            for (int seed = 0; seed < 12 && !volume.name().equals("being retired"); seed++) {
                Random random = new Random(seed * 7919L + volume.name().hashCode());
                LocalDate first = FIRST.plusDays(random.nextInt(900));
                double[] values = volume.values(first, random);
                int bad = random.ints(HISTORY, Volume.DAYS)
                        .filter(day -> values[day] > 0)
                        .findFirst()
                        .orElseThrow();
                values[bad] *= new double[] {0, 0.2, 0.4, 2}[seed % 4];
                List<Integer> pages = pages(detector(values, first));
                tables++;
                caught += pages.contains(bad) ? 1 : 0;
                falsePages += (int) pages.stream().filter(day -> day != bad).count();
            }
        }
        assertThat(100.0 * caught / tables).as("percent caught").isGreaterThan(95);
        assertThat(falsePages * 100.0 * 28 / tables / (Volume.DAYS - HISTORY))
                .as("false pages for 100 tables in 28 days")
                .isLessThan(1);
    }

    @Test
    void neitherOutagesNorABackfillTeachItToAcceptTheNext() {
        double[] values = Volume.ALL.get(0).values(FIRST, new Random(1));
        // The 10th of June and of July, and then a week after each.
        List.of(161, 168, 191, 198).forEach(day -> values[day] = 0);
        values[175] *= 30;
        values[206] *= 2;
        assertThat(pages(detector(values, FIRST))).containsExactly(161, 168, 175, 191, 198, 206);
    }

    @Test
    void aFallToNothingPagesOnceAndStaysOpenForAboutThreeWeeks() {
        double[] values = Volume.ALL.get(0).values(FIRST, new Random(3));
        Arrays.fill(values, 150, values.length, 0);
        Detector detector = detector(values, FIRST);
        assertThat(pages(detector)).containsExactly(150);
        assertThat(IntStream.range(HISTORY, Volume.DAYS)
                        .filter(day -> detector.at(day).isUnusual())
                        .count())
                .isBetween(18L, 24L);
    }

    @Test
    void aMonthlyLoadThatWasMissedOnceIsStillExpected() {
        double[] values = IntStream.range(0, Volume.DAYS)
                .mapToDouble(day -> FIRST.plusDays(day).getDayOfMonth() == 5 && day != 156 && day != 186 ? 5000 : 0)
                .toArray();
        Detector detector = detector(values, FIRST);
        assertThat(pages(detector)).startsWith(156, 186);
        assertThat(detector.at(186).day()).isEqualTo("the 5th");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-10-01", "2025-10-01", "2026-10-01"})
    void surgesOnTheFirstAndFifteenthRaiseNoExpectationThoughFebruaryPutsThemOnOneWeekday(LocalDate first) {
        Volume surging = Volume.named("doubled on the 1st and 15th");

        for (int seed = 0; seed < 5; seed++) {
            assertThat(pages(detector(surging.values(first, new Random(seed)), first)))
                    .isEmpty();
        }
    }

    /** From January to May 2024, the 1st was also the first weekday. In June, that was the 3rd. */
    @ParameterizedTest
    @CsvSource({"2024-06-01, false", "2024-06-03, false", "2024-07-01, true"})
    void aMonthlyLoadThatFitsTwoRulesIsMissedOnTheLastDayThatEitherAllows(LocalDate sixth, boolean missed) {
        double[] values = FIRST.datesUntil(FIRST.plusDays(Volume.DAYS))
                .mapToDouble(
                        day -> day.equals(sixth) || (day.getDayOfMonth() == 1 && day.getMonthValue() < 6) ? 5000 : 0)
                .toArray();

        assertThat(pages(detector(values, FIRST)).stream().map(FIRST::plusDays).filter(day -> day.getMonthValue() == 6))
                .isEqualTo(missed ? List.of(LocalDate.parse("2024-06-03")) : List.of());
    }

    @Test
    void aFindingDependsOnlyOnItsReachBeforeIt() {
        int reach = (int) Detector.reach(DAY).toDays();
        for (Volume volume : Volume.ALL) {
            double[] values = volume.values(FIRST, new Random(2));
            Detector whole = detector(values, FIRST);
            for (int day = 205; day < 220; day++) {
                Detector bounded =
                        detector(Arrays.copyOfRange(values, day - reach, day + 1), FIRST.plusDays(day - reach));
                assertThat(bounded.at(reach)).as(volume.name()).isEqualTo(whole.at(day));
            }
        }
    }

    private static Detector detector(double[] values, LocalDate first) {
        Instant start = first.atStartOfDay(ZoneOffset.UTC).toInstant();
        return new Detector(
                new NumberedPeriods(
                        new Periods(DAY, ZoneOffset.UTC), null, start, start.plus(DAY.multipliedBy(values.length))),
                day -> values[day],
                new Anomaly("count(*)", DAY, Anomaly.Direction.BOTH, Sensitivity.MEDIUM, BigDecimal.ZERO));
    }

    private static List<Integer> pages(Detector detector) {
        return IntStream.range(HISTORY, Volume.DAYS)
                .filter(day ->
                        detector.at(day).isUnusual() && !detector.at(day - 1).isUnusual())
                .boxed()
                .toList();
    }
}
