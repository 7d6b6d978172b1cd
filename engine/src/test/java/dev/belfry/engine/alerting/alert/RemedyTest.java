package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.notifiers.Notification;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RemedyTest {
    private final Rig rig = new Rig(
            "actions: {restart: {http: {url: 'http://127.0.0.1:9/restart'}}}",
            "- {name: deep, who: [pager], then: {run: restart, wait: 10m, max: 2}}");

    @Test
    void pagesOnlyWhenTheBreachOutlastsTheLastWait() {
        assertThat(rig.see("deep", "a")).isEmpty();
        assertThat(rig.last().attempts()).extracting(Effects.Attempt::number).containsExactly(1);
        assertThat(rig.after("5m").see("deep", "a")).isEmpty();
        assertThat(rig.last().attempts()).isEmpty();
        assertThat(rig.after("5m").tick()).isEmpty();
        assertThat(rig.last().rechecks()).containsExactly(rig.monitor("deep").id());
        assertThat(rig.see("deep", "a")).isEmpty();
        assertThat(rig.last().attempts()).extracting(Effects.Attempt::number).containsExactly(2);
        assertThat(rig.after("10m").see("deep", "a")).containsExactly("trigger pager a");
        assertThat(rig.sent().facts()).containsExactly(new Notification.Fact("Remedy", "tried 2x"));
        assertThat(rig.last().attempts()).isEmpty();
    }

    @Test
    void aRemedyThatWorksWakesNobody() {
        rig.see("deep", "a");
        assertThat(rig.after("10m").see("deep", "a:ok")).isEmpty();
        assertThat(rig.alertState().alertsByMonitor().committed()).isEmpty();
    }

    @Test
    void aFailedActionPagesAtOnce() {
        rig.see("deep", "a");
        Effects.Attempt attempt = rig.last().attempts().get(0);
        assertThat(rig.step(machine -> machine.attemptEnded(attempt, "HTTP 500")))
                .containsExactly("trigger pager a");
        assertThat(rig.sent().facts()).containsExactly(new Notification.Fact("Remedy", "its action failed"));
        assertThat(rig.last().attempts()).isEmpty();
    }

    @Test
    void aSourceThatDiesMeanwhileDoesNotSwallowThePage() {
        rig.see("deep", "a");
        assertThat(Stream.of("10m", "2m", "10m", "2m").flatMap(wait -> rig.after(wait).tick().stream()))
                .containsExactly("trigger pager a");
    }

    @Test
    void aSilencedAlertStartsNothing() {
        rig.silence(Selector.of("deep"), "1h");
        rig.see("deep", "a");
        assertThat(rig.last().attempts()).isEmpty();
    }
}
