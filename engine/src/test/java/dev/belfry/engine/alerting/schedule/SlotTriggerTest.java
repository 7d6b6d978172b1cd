package dev.belfry.engine.alerting.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.time.Cron;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlotTriggerTest {
    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

    @Test
    void aDailyTimeThatSpringSkipsRunsOnceAsTheGapEnds() {
        assertThat(firings("30 2 * * *", "2026-03-07T00:00:00Z", 3))
                .containsExactly("2026-03-07T07:30:00Z", "2026-03-08T07:00:00Z", "2026-03-09T06:30:00Z");
    }

    @Test
    void aFrequentCronKeepsItsRhythmThroughTheRepeatedHour() {
        Instant start = Instant.parse("2026-11-01T04:00:00Z");
        assertThat(firings("*/15 * * * *", start.toString(), 16))
                .isEqualTo(IntStream.rangeClosed(1, 16)
                        .mapToObj(i -> start.plus(Duration.ofMinutes(15L * i)).toString())
                        .toList());
    }

    @Test
    void aDailyTimeInTheRepeatedHourRunsOnce() {
        assertThat(firings("30 1 * * *", "2026-11-01T00:00:00Z", 2))
                .containsExactly("2026-11-01T05:30:00Z", "2026-11-02T06:30:00Z");
    }

    @Test
    void whenLateItFiresForTheLatestInstantAndCountsTheOthers() {
        SlotTrigger trigger =
                new SlotTrigger(new Schedule.Every(Duration.ofMinutes(1)), Instant.parse("2026-01-01T10:00:30Z"));

        trigger.fire(Instant.parse("2026-01-01T10:05:10Z"));

        assertThat(trigger.getPreviousFireTime().toInstant()).isEqualTo("2026-01-01T10:05:00Z");
        assertThat(trigger.getNextFireTime().toInstant()).isEqualTo("2026-01-01T10:06:00Z");
        assertThat(trigger.missed()).isEqualTo(4);
    }

    /** Fires as Quartz does: now a little early, now a little late. */
    private static List<String> firings(String cron, String start, int count) {
        SlotTrigger trigger = new SlotTrigger(Cron.parse(cron, NEW_YORK), Instant.parse(start));
        List<String> firings = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            trigger.fire(trigger.getNextFireTime().toInstant().plusMillis(i % 2 == 0 ? -2 : 40));
            assertThat(trigger.missed()).isZero();
            firings.add(trigger.getPreviousFireTime().toInstant().toString());
        }
        return firings;
    }
}
