package dev.belfry.engine.querying.estimate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.time.Cron;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ForecastTest {
    private static final Instant START = Instant.parse("2024-03-01T00:00:00Z");

    private final UptimeForecast forecast = new UptimeForecast(START, Duration.ofSeconds(60));

    private static UptimeForecast.Load every(int minutes) {
        return new UptimeForecast.Load(new Schedule.Every(Duration.ofMinutes(minutes)), Duration.ofSeconds(2));
    }

    @Test
    void eachResumeIsBilledAtLeastAMinute() {
        assertThat(new UptimeForecast(START, Duration.ofSeconds(10)).billedPerDay(List.of(every(60))))
                .isEqualTo(Duration.ofMinutes(24));
    }

    @Test
    void schedulesThatRunTogetherShareAResume() {
        assertThat(forecast.billedPerDay(List.of(every(15), every(60)))).isEqualTo(Duration.ofSeconds(96 * 62));
        assertThat(forecast.billedPerDay(List.of(every(1), every(60)))).isEqualTo(Duration.ofDays(1));
    }

    @Test
    void aCronThatIsOutOfStepIsMovedIntoStep() {
        UptimeForecast.Load offbeat =
                new UptimeForecast.Load(Cron.parse("7,22,37,52 * * * *", ZoneOffset.UTC), Duration.ofSeconds(2));
        assertThat(forecast.bestChange(List.of(every(15), offbeat)))
                .contains(new UptimeForecast.Change(
                        List.of(offbeat.schedule()), Duration.ofMinutes(15), Duration.ofSeconds(96 * 62)));
    }

    @Test
    void schedulesThatEachKeepItAwakeAreMovedTogether() {
        UptimeForecast.Load faster =
                new UptimeForecast.Load(new Schedule.Every(Duration.ofSeconds(30)), Duration.ofSeconds(2));
        assertThat(forecast.bestChange(List.of(every(1), faster, every(60))))
                .contains(new UptimeForecast.Change(
                        List.of(every(1).schedule(), faster.schedule()),
                        Duration.ofMinutes(5),
                        Duration.ofSeconds(288 * 62)));
        assertThat(forecast.bestChange(List.of(every(1_440)))).isEmpty();
    }

    @Test
    void sizesAreReadAsSnowflakeSpellsThem() {
        assertThat(Stream.of("X-Small", "medium", "XXLARGE", "2X-Large", "X6LARGE")
                        .map(size -> WarehouseSize.parse(size).orElseThrow().creditsPerHour(1)))
                .containsExactly(1.0, 4.0, 32.0, 32.0, 512.0);
    }
}
