package dev.belfry.engine.querying.criteria.series;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PeriodsTest {
    private static final List<String> ZONES =
            List.of("America/New_York", "Europe/Paris", "Australia/Lord_Howe", "America/Havana", "America/Santiago");
    private static final List<Integer> MINUTES = List.of(7, 15, 30, 45, 60, 90, 120, 360, 1440, 2880, 10080);

    @Test
    void daysAndTheirPartsFollowTheClockWhenItChanges() {
        assertThat(hours("P1D", "2024-03-10")).containsExactly(23L);
        assertThat(hours("P1D", "2024-11-03")).containsExactly(25L);
        assertThat(hours("PT6H", "2024-03-10")).containsExactly(5L, 6L, 6L, 6L);
        assertThat(hours("PT6H", "2024-11-03")).containsExactly(7L, 6L, 6L, 6L);
        assertThat(hours("PT1H", "2024-03-10")).hasSize(23).containsOnly(1L);
        assertThat(hours("PT1H", "2024-11-03")).hasSize(25).containsOnly(1L);
    }

    @Test
    void weeksStartOnMonday() {
        assertThat(new Periods(Duration.ofDays(7), ZoneOffset.UTC).startOf(Instant.parse("2024-03-10T12:00:00Z")))
                .isEqualTo("2024-03-04T00:00:00Z");
    }

    @Property(tries = 3000, seed = "1")
    void periodsTileTimeAroundAChangeOfTheClocks(
            @ForAll @IntRange(max = 4) int zone,
            @ForAll @IntRange(max = 10) int length,
            @ForAll boolean autumn,
            @ForAll @IntRange(min = -150, max = 150) int minutesAfter) {
        Periods periods = new Periods(Duration.ofMinutes(MINUTES.get(length)), ZoneId.of(ZONES.get(zone)));
        Instant instant = periods.zone()
                .getRules()
                .nextTransition(Instant.parse(autumn ? "2024-07-01T00:00:00Z" : "2024-01-01T00:00:00Z"))
                .getInstant()
                .plusSeconds(60L * minutesAfter);
        Instant start = periods.startOf(instant);
        Instant end = periods.endOf(instant);

        assertThat(instant).isAfterOrEqualTo(start).isBefore(end);
        assertThat(periods.endOf(start)).isEqualTo(end);
        assertThat(periods.startOf(end)).isEqualTo(end);
        assertThat(periods.startOf(end.minusSeconds(1))).isEqualTo(start);
    }

    private static List<Long> hours(String length, String day) {
        ZoneId zone = ZoneId.of("America/New_York");
        LocalDate date = LocalDate.parse(day);
        NumberedPeriods timeline = new NumberedPeriods(
                new Periods(Duration.parse(length), zone),
                null,
                Days.start(date, zone),
                Days.start(date.plusDays(1), zone));
        return IntStream.range(0, timeline.size())
                .mapToObj(period -> Duration.between(timeline.start(period), timeline.end(period))
                        .toHours())
                .toList();
    }
}
