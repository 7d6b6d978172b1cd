package dev.belfry.engine.alerting.alert;

import static dev.belfry.engine.alerting.alert.TimelineEntry.Kind.ACKNOWLEDGED;
import static dev.belfry.engine.alerting.alert.TimelineEntry.Kind.DROPPED;
import static dev.belfry.engine.alerting.alert.TimelineEntry.Kind.EASED;
import static dev.belfry.engine.alerting.alert.TimelineEntry.Kind.FAILED;
import static dev.belfry.engine.alerting.alert.TimelineEntry.Kind.FIRED;
import static dev.belfry.engine.alerting.alert.TimelineEntry.Kind.MUTED;
import static dev.belfry.engine.alerting.alert.TimelineEntry.Kind.PENDING;
import static dev.belfry.engine.alerting.alert.TimelineEntry.Kind.RECOVERED;
import static dev.belfry.engine.alerting.alert.TimelineEntry.Kind.RESOLVED;
import static dev.belfry.engine.alerting.alert.TimelineEntry.Kind.ROSE;
import static dev.belfry.engine.alerting.alert.TimelineEntry.Kind.TOLD;
import static dev.belfry.engine.alerting.alert.TimelineEntry.Kind.UNMUTED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The record from which {@code why} answers. */
class TimelineTest {

    @Test
    void everyTurnOfAnAlertIsRecordedOnce() {
        Rig rig = new Rig("- {name: deep, who: [pager], for: 2m}");

        assertThat(turns(rig, "a", "a:ok")).containsExactly(PENDING, DROPPED);
        assertThat(turns(rig, "a:warning", "a:warning", "a:warning")).containsExactly(PENDING, FIRED, TOLD);
        assertThat(turns(rig, "a", "a", "a:warning")).containsExactly(ROSE, TOLD, EASED);
        rig.acknowledge("deep", "a");
        assertThat(kinds(rig)).startsWith(ACKNOWLEDGED, TOLD);
        assertThat(turns(rig, "a:ok")).startsWith(RESOLVED, TOLD);
    }

    @Test
    void aMuteIsRecordedAsItBeginsAndEnds() {
        Rig rig = new Rig("- {name: deep, who: [pager]}");
        rig.silence(Selector.of("deep"), "3m");

        assertThat(turns(rig, "a", "a", "a", "a")).containsExactly(FIRED, MUTED, UNMUTED, TOLD);
    }

    @Test
    void aFailureIsRecordedAsItBeginsAndEnds() {
        Rig rig = new Rig("- {name: deep, who: [pager]}");

        assertThat(turns(rig, "a:ok", "a:error")).containsExactly(FAILED);
        assertThat(rig.last().timeline()).extracting(TimelineEntry::text).containsExactly("[name=a] it is error");
        assertThat(turns(rig, "a:error")).isEmpty();
        assertThat(turns(rig, "a:ok", "a:ok")).containsExactly(RECOVERED);
    }

    @Test
    void everyAttemptOfARemedyIsRecordedWithItsOutcome() {
        Rig rig = new Rig(
                "actions: {restart: {http: {url: 'http://127.0.0.1:9/restart'}}}",
                "- {name: deep, who: [pager], then: {run: restart, wait: 10m, max: 2}}");
        rig.see("deep", "a");
        assertThat(rig.last().timeline()).extracting(TimelineEntry::text).contains("running restart, attempt 1 of 2");
        Effects.Attempt attempt = rig.last().attempts().get(0);

        rig.step(machine -> machine.attemptEnded(attempt, "HTTP 500"));
        assertThat(rig.last().timeline()).extracting(TimelineEntry::text).contains("restart failed: HTTP 500");
    }

    /** One evaluation a minute. */
    private static List<TimelineEntry.Kind> turns(Rig rig, String... readings) {
        return Stream.of(readings)
                .flatMap(reading -> {
                    rig.after("1m").see("deep", reading);
                    return kinds(rig).stream();
                })
                .toList();
    }

    private static List<TimelineEntry.Kind> kinds(Rig rig) {
        return rig.last().timeline().stream()
                .filter(entry -> entry.monitor().equals("deep"))
                .map(TimelineEntry::kind)
                .toList();
    }
}
