package dev.belfry.rules.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a skipped time runs as the gap ends   | 30 2 * * *       | 2026-03-07T12:00-05:00 | 2026-03-08T03:00-04:00 2026-03-09T02:30-04:00
            several skipped times run once        | */30 2,3 * * *   | 2026-03-08T00:00-05:00 | 2026-03-08T03:00-04:00 2026-03-08T03:30-04:00
            a repeated time of day runs once      | 30 1 * * *       | 2026-11-01T00:00-04:00 | 2026-11-01T01:30-04:00 2026-11-02T01:30-05:00
            a rhythm has no gap as clocks go back | */15 * * * *     | 2026-11-01T01:30-04:00 | 2026-11-01T01:45-04:00 2026-11-01T01:00-05:00
            an hourly run has none either         | @hourly          | 2026-11-01T00:30-04:00 | 2026-11-01T01:00-04:00 2026-11-01T01:00-05:00
            L is the last day in a short month    | 0 0 L * *        | 2026-02-01T00:00-05:00 | 2026-02-28T00:00-05:00 2026-03-31T00:00-04:00
            either day field is enough            | 0 0 13 * FRI     | 2026-04-09T00:00-04:00 | 2026-04-10T00:00-04:00 2026-04-13T00:00-04:00
            a range may end on Sunday             | 0 9 * jan sat-sun | 2026-01-01T00:00-05:00 | 2026-01-03T09:00-05:00 2026-01-04T09:00-05:00
            a leap day waits for its year         | 0 0 29 2 *       | 2026-01-01T00:00-05:00 | 2028-02-29T00:00-05:00 2032-02-29T00:00-05:00
            """)
    void runsAtTheRightInstants(String behaviour, String cron, OffsetDateTime from, String expected) {
        Stream<String> runs = Stream.iterate(from.toInstant(), Cron.parse(cron, NEW_YORK)::next)
                .skip(1)
                .limit(2)
                .map(run -> run.atZone(NEW_YORK).toOffsetDateTime().toString());
        assertThat(runs).as(behaviour).containsExactly(expected.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 30 2 * * ? | leave out seconds
            @reboot      | five fields
            0 24 * * *   | "24" is no hour; write 0 to 23
            0 0 * * mno  | a name such as sun
            0 22-2 * * * | write 22-23,0-2
            */90 * * * * | use `every`
            0 0 31 2 *   | never fires
            """)
    void explainsAMistake(String cron, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Cron.parse(cron, NEW_YORK))
                .withMessageContaining(message);
    }

    @Test
    void isAValueThatReadsBackWhatItWrites() {
        Cron cron = Cron.parse("@Daily", NEW_YORK);
        assertThat(cron).hasToString("0 0 * * * in America/New_York").isEqualTo(Cron.valueOf(cron.toString()));
        assertThat(cron).hasSameHashCodeAs(Cron.parse(" 0  0 * * *", NEW_YORK));
        assertThat(cron).isNotEqualTo(Cron.parse("@daily", ZoneOffset.UTC));
    }

    @Property(tries = 300, seed = "1")
    void aDailyRunIsNeitherLostNorDoubledAtAChangeOfTheClocks(@ForAll Random random) {
        ZoneId zone = ZoneId.of(
                pick(random, "America/New_York Europe/Paris Australia/Lord_Howe America/Santiago America/Havana"));
        ZoneOffsetTransition change =
                zone.getRules().nextTransition(Instant.ofEpochSecond(1_600_000_000L + random.nextInt(200_000_000)));
        LocalDateTime time = change.getDateTimeBefore().plusMinutes(random.nextInt(300) - 150);
        Cron cron = Cron.parse(time.getMinute() + " " + time.getHour() + " * * *", zone);

        Instant run = cron.next(time.minusDays(1).atZone(zone).toInstant());

        boolean skipped = zone.getRules().getValidOffsets(time).isEmpty();
        assertThat(run)
                .isEqualTo(skipped ? change.getInstant() : time.atZone(zone).toInstant());
        assertThat(cron.next(run)).isEqualTo(time.plusDays(1).atZone(zone).toInstant());
        assertThat(cron.latest(run.plusSeconds(random.nextInt(7200)))).isEqualTo(run);
    }

    @Property(tries = 2000, seed = "1")
    void anyTextIsRefusedWithACauseOrGivesOrderedRuns(@ForAll Random random) {
        String text = Stream.generate(() -> random.nextInt(5) > 0 ? pick(random, "* * 1 */7 2-5 3,4") : noise(random))
                .limit(5)
                .collect(Collectors.joining(" "));
        Cron cron;
        try {
            cron = Cron.parse(text, NEW_YORK);
        } catch (IllegalArgumentException e) {
            assertThat(e).isExactlyInstanceOf(IllegalArgumentException.class).hasMessageContaining("write");
            return;
        }
        Instant at = Instant.ofEpochMilli(1_700_000_000_000L + random.nextLong(100_000_000_000L));
        assertThat(cron.latest(at)).isBeforeOrEqualTo(at);
        assertThat(cron.next(cron.latest(at))).isEqualTo(cron.next(at)).isAfter(at);
    }

    private static String noise(Random random) {
        return Stream.generate(() -> pick(random, "* / - , L 0 7 31 99999999999 feb sun ? # % é"))
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining());
    }

    private static String pick(Random random, String words) {
        String[] choices = words.split(" ", -1);
        return choices[random.nextInt(choices.length)];
    }
}
