package dev.belfry.engine.alerting.daemon;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Learned freshness on rows that are stamped every five minutes, and become visible later. */
class BatchLoadsTest extends NodeScenario {
    private static final String RULE = "name: m, " + JOBS + ", what: {freshness: learned}, every: %s, repeat: never";

    private Duration every;

    @Test
    void anHourlyLoadPagesOnceAndThenOnlyForItsStop() {
        begin("02T20:30", 15);
        assertThat(until("03T02:00", BatchLoadsTest::hourly)).containsExactly("02T20:30 trigger", "02T21:00 resolve");
        node.restart();
        assertThat(until("03T04:00", BatchLoadsTest::hourly)).isEmpty();
        assertThat(until("03T06:00", stoppedAt("03T04:00"))).containsExactly("03T05:45 trigger");
        assertThat(node.last().summary()).contains("its rows come in batches");
    }

    @Test
    void aNightlyLoadPagesOnceAndThenOnlyForItsStop() {
        begin("02T10:00", 60);
        assertThat(until("05T04:00", BatchLoadsTest::nightly)).containsExactly("02T10:00 trigger", "03T03:00 resolve");
        assertThat(until("06T12:00", stoppedAt("05T00:00"))).containsExactly("06T11:00 trigger");
    }

    @Test
    void anOutageThatIsFilledInAfterwardsDoesNotDelayTheNextPage() {
        begin("02T10:00", 15);
        until("02T10:15", now -> now);
        assertThat(until("02T13:00", stoppedAt("02T10:15"))).containsExactly("02T10:45 trigger");
        assertThat(until("02T14:00", now -> now)).containsExactly("02T13:15 resolve");
        assertThat(until("02T15:00", stoppedAt("02T14:00"))).containsExactly("02T14:30 trigger");
    }

    @Test
    void aTableThatHadStoppedBeforeTheFirstEvaluationPages() {
        begin("02T10:00", 15);
        assertThat(until("02T10:15", stoppedAt("02T06:55"))).containsExactly("02T10:00 trigger");
    }

    private void begin(String firstRun, int minutes) {
        every = Duration.ofMinutes(minutes);
        world.now = time(firstRun).minus(every);
        start();
    }

    /** @param visible at an instant, the time before which all rows are there */
    private List<String> until(String end, UnaryOperator<Instant> visible) {
        List<String> heard = new ArrayList<>();
        while (world.now.isBefore(time(end))) {
            Instant at = world.now.plus(every);
            Instant loaded = visible.apply(at);
            node.write(
                    "runs.csv",
                    Stream.iterate(Instant.parse("2026-02-20T00:00:00Z"), loaded::isAfter, row -> row.plusSeconds(300))
                            .map(row -> row + ",a,ok\n")
                            .collect(Collectors.joining("", "ts,job,status\n", "")));
            if (node.engine().inForce().slots().isEmpty()) {
                world.now = at;
                node.reload(rules(RULE.formatted(every.toMinutes() + "m")));
            }
            node.at(at.toString())
                    .forEach(message -> heard.add(at.toString().substring(8, 16) + " " + message.split(" ", 2)[0]));
        }
        return heard;
    }

    private static Instant hourly(Instant now) {
        return now.truncatedTo(HOURS);
    }

    /** At 03:00, the rows of the day before. */
    private static Instant nightly(Instant now) {
        return now.minus(3, HOURS).truncatedTo(DAYS);
    }

    private static UnaryOperator<Instant> stoppedAt(String time) {
        return now -> time(time);
    }

    private static Instant time(String dayAndTime) {
        return Instant.parse("2026-03-" + dayAndTime + ":00Z");
    }
}
