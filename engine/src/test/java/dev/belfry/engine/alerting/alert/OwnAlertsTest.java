package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.notifiers.Notification.Level;
import dev.belfry.rules.model.Key;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Who hears of Belfry's own troubles, and how loudly. */
class OwnAlertsTest {

    @Test
    void operatorsHearOfEachBrokenRuleFileUntilItIsMended() {
        Rig rig = new Rig("- {name: deep, who: [pager]}");
        var broken = Map.of(Key.of("file", "billing.yaml"), Fault.Finding.of("unknown key"));

        assertThat(rig.step(machine -> machine.report(Fault.RULE_FILE_BROKEN, "", broken)))
                .containsExactly("trigger ops belfry:rule-file-broken");
        assertThat(rig.after("1m").step(machine -> machine.report(Fault.RULE_FILE_BROKEN, "", broken)))
                .isEmpty();
        assertThat(rig.after("1m").step(machine -> machine.report(Fault.RULE_FILE_BROKEN, "", Map.of())))
                .containsExactly("resolve ops belfry:rule-file-broken");
        assertThat(rig.sent().summary()).isEqualTo("Resolved: Belfry: the rule file loads again");
    }

    @Test
    void aBrokenMonitorIsAsLoudAsItsBreachWouldBeForEachRecipient() {
        Rig rig = new Rig("- {name: deep, who: {info: [backup], warning: [chat, pager], critical: [pager]}}");
        rig.record(rig.failed("deep", false));
        rig.after("1m").record(rig.failed("deep", false));

        assertThat(rig.last().notices())
                .extracting(
                        notice -> notice.to().toString(),
                        notice -> notice.notification().severity())
                .containsExactlyInAnyOrder(
                        tuple("backup", Level.INFO), tuple("chat", Level.WARNING), tuple("pager", Level.CRITICAL));
    }

    @Test
    void aMonitorThatWorksAgainIsResolvedAtOnce() {
        Rig rig = new Rig("- {name: deep, who: [pager]}");
        rig.record(rig.failed("deep", false));
        rig.after("1m").record(rig.failed("deep", false));

        assertThat(rig.after("1m").see("deep", "a:ok")).containsExactly("resolve pager belfry:monitor-broken");
    }
}
