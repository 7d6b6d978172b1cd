package dev.belfry.engine.querying.criteria.anomaly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.belfry.engine.querying.criteria.series.LazyNumbers;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Periods;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

/** The parts of the band, on series whose answers can be worked out by hand. */
class BandsTest {
    private static final Instant MONDAY = Instant.parse("2024-01-01T00:00:00Z");
    private static final int DAY = 24;
    private static final NumberedPeriods HOURS = new NumberedPeriods(
            new Periods(Duration.ofHours(1), ZoneOffset.UTC), null, MONDAY, MONDAY.plus(Duration.ofDays(70)));

    @Test
    void aRecordCountsFromThePeriodAfterItAndMustBeBeatenByTheNoise() {
        int spike = 40 * DAY + 5;
        RecordRange records = new RecordRange(
                HOURS, series(hour -> hour == spike ? 200 : hour == spike + 1 ? 50 : 100 + 10 * (hour % 2)), 1, 2);

        // The margin is twice the usual step of 10, and 3% of the range.
        assertThat(records.at(spike, 1)).isEqualTo(new Range(100 - 20.3, 110 + 20.3));
        assertThat(records.at(spike + 1, 1)).isEqualTo(new Range(100 - 23, 200 + 23));
        assertThat(records.at(spike + 2, 2)).isEqualTo(new Range(50 - 49, 200 + 49));
    }

    @Test
    void eachEarlierWeekIsScaledByTheGrowthSinceThatWeek() {
        Forecast forecast = new Forecast(HOURS, series(hour -> Math.pow(2, Math.floorDiv(hour, 7 * DAY))));

        for (int day = 8 * 7 + 3; day < 9 * 7; day++) {
            assertThat(forecast.at(day * DAY)).isEqualTo(256);
        }
        // On a Monday, the last three days are still those of the week before.
        assertThat(forecast.at(9 * 7 * DAY)).isEqualTo(512);
    }

    @Test
    void aPeriodMayStrayAboutTwiceAsFarAsOnAnOrdinaryBadDay() {
        LazyNumbers values = series(hour -> hour % DAY == hour / DAY * 5 % DAY ? 1100 : 1000);
        Range band = new UsualDeviation(HOURS, values, new Forecast(HOURS, values)).at(60 * DAY, 1);

        // 1.1 to the power of 2 1/12 and 5% more is 1.28, and a little less on a scale that also takes 0.
        assertThat(band.high()).isCloseTo(1283, within(2.0));
        assertThat(band.low()).isCloseTo(778, within(2.0));
    }

    @Test
    void differencesCountRatherThanRatiosAtAQuietTimeOfDay() {
        LazyNumbers values = series(hour -> hour % DAY < 12 ? 0 : 2000);
        Range band = new UsualDeviation(HOURS, values, new Forecast(HOURS, values)).at(60 * DAY, 1);

        // 5% of a tenth of the usual size.
        assertThat(band.high()).isCloseTo(5, within(0.01));
    }

    private static LazyNumbers series(IntToDoubleFunction value) {
        return new LazyNumbers(HOURS.size(), value);
    }
}
