package dev.belfry.engine.querying.criteria.series;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;

class NumberedPeriodsTest {
    /** The clocks of Paris skip 02:00 on 31 March. */
    private static final NumberedPeriods HOURS = new NumberedPeriods(
            new Periods(Duration.ofHours(1), ZoneId.of("Europe/Paris")),
            null,
            Instant.parse("2024-03-29T23:00:00Z"),
            Instant.parse("2024-04-01T22:00:00Z"));

    @Test
    void theSameTimeOfAnEarlierDayIsThatOfTheClock() {
        int mondayAtNine = HOURS.indexOf(Instant.parse("2024-04-01T07:00:00Z"));

        assertThat(HOURS.days()).isEqualTo(3);
        assertThat(HOURS.label(HOURS.sameTime(mondayAtNine, 1))).isEqualTo("2024-03-31 09:00");
        assertThat(HOURS.label(HOURS.sameTime(mondayAtNine, 2))).isEqualTo("2024-03-30 09:00");
        assertThat(HOURS.sameTime(mondayAtNine - 7, 1)).isEqualTo(-1);
        assertThat(HOURS.sameTime(mondayAtNine, 3)).isEqualTo(-1);
    }

    @Test
    void theFirstPeriodHasANumberAndNoneBeforeIt() {
        LazyNumbers numbers = new LazyNumbers(HOURS.size(), period -> 7);

        assertThat(numbers.at(0)).isEqualTo(7);
        assertThat(numbers.at(-1)).isNaN();
    }
}
