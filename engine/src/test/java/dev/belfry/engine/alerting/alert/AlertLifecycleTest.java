package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.notifiers.Notification;
import org.junit.jupiter.api.Test;

class AlertLifecycleTest {
    private static Rig rig(String keys) {
        return new Rig("- {name: deep, who: [pager], " + keys + "}");
    }

    @Test
    void pagesOnceAndResolvesUnderTheSameKey() {
        Rig rig = rig("");
        assertThat(rig.see("deep", "a", "b:ok")).containsExactly("trigger pager a");
        Notification trigger = rig.sent();
        assertThat(trigger.summary()).isEqualTo("deep [name=a]: it is critical");
        assertThat(rig.after("1m").see("deep", "a", "b:ok")).isEmpty();
        assertThat(rig.after("1m").see("deep", "a:ok", "b:ok")).containsExactly("resolve pager a");
        assertThat(rig.sent().dedupKey()).isEqualTo(trigger.dedupKey());
        assertThat(rig.sent().summary()).isEqualTo("Resolved: deep [name=a]: it is ok");
        assertThat(rig.alertState().alertsByMonitor().committed()).isEmpty();
        rig.after("1m").see("deep", "a");
        assertThat(rig.sent().dedupKey()).isNotEqualTo(trigger.dedupKey());
    }

    @Test
    void theSameInstantTwiceChangesNothing() {
        Rig rig = rig("");
        rig.see("deep", "a");
        assertThat(rig.see("deep", "a:ok")).isEmpty();
        assertThat(rig.last().timeline()).isEmpty();
    }

    @Test
    void aClockThatWasFarAheadDoesNotBlindTheMonitor() {
        Rig rig = rig("");
        rig.at("2031-01-01T00:00:00Z").see("deep", "a:ok");
        assertThat(rig.at("2026-03-02T10:00:00Z").see("deep", "a")).containsExactly("trigger pager a");
    }

    @Test
    void aBreachMustOutlastFor() {
        Rig rig = rig("for: 10m");
        assertThat(rig.see("deep", "a", "b")).isEmpty();
        assertThat(rig.after("5m").see("deep", "a", "b:ok")).isEmpty();
        assertThat(rig.after("5m").see("deep", "a", "b")).containsExactly("trigger pager a");
        assertThat(rig.sent().since()).isEqualTo(Rig.START);
    }

    @Test
    void aShortRecoveryDoesNotEndKeepFiringFor() {
        Rig rig = rig("keep_firing_for: 10m");
        rig.see("deep", "a");
        assertThat(rig.after("5m").see("deep", "a:ok")).isEmpty();
        assertThat(rig.after("5m").see("deep", "a")).isEmpty();
        assertThat(rig.after("5m").see("deep", "a:ok")).isEmpty();
        assertThat(rig.after("9m").see("deep", "a:ok")).isEmpty();
        assertThat(rig.after("1m").see("deep", "a:ok")).containsExactly("resolve pager a");
    }

    @Test
    void neitherMissingDataNorAnErrorResolves() {
        Rig rig = rig("");
        rig.see("deep", "a");
        assertThat(rig.after("1m").see("deep", "a:no_data")).isEmpty();
        assertThat(rig.after("1m").see("deep", "a:error")).isEmpty();
        assertThat(rig.after("1m").record(rig.failed("deep", true))).isEmpty();
        assertThat(rig.alertState().alertsByMonitor().get("deep").alerts()).hasSize(1);
    }

    @Test
    void remindsUntilAcknowledged() {
        Rig rig = rig("repeat: 1h");
        rig.see("deep", "a");
        assertThat(rig.after("59m").tick()).isEmpty();
        assertThat(rig.after("1m").tick()).containsExactly("reminder pager a");
        assertThat(rig.acknowledge("deep", "a")).containsExactly("acknowledge pager a");
        assertThat(rig.after("5h").see("deep", "a")).isEmpty();
    }

    @Test
    void escalatesOnlyWhatNobodyAcknowledged() {
        Rig rig = rig("escalate: {after: 30m, who: [backup]}");
        rig.see("deep", "a", "b");
        rig.acknowledge("deep", "b");
        assertThat(rig.after("29m").tick()).isEmpty();
        assertThat(rig.after("1m").tickAndRecheck()).containsExactly("trigger backup a");
        assertThat(rig.after("1m").see("deep"))
                .containsExactlyInAnyOrder("resolve pager a", "resolve pager b", "resolve backup a");
    }

    @Test
    void aRiseClearsTheAcknowledgementAndPagesUnderANewKey() {
        Rig rig = rig("");
        rig.see("deep", "a:warning");
        String warning = rig.sent().dedupKey();
        rig.acknowledge("deep", "a");
        assertThat(rig.after("1m").see("deep", "a")).containsExactly("trigger pager a");
        String critical = rig.sent().dedupKey();
        assertThat(critical).isNotEqualTo(warning);
        assertThat(rig.alertState()
                        .alertsByMonitor()
                        .get("deep")
                        .alerts()
                        .get(0)
                        .acknowledged())
                .isFalse();
        assertThat(rig.after("1m").see("deep", "a:warning")).isEmpty();
        rig.after("1m").see("deep", "a:ok");
        assertThat(rig.last().notices())
                .extracting(notice -> notice.notification().dedupKey())
                .containsExactly(warning, critical);
    }

    @Test
    void swingingBetweenTwoLimitsPilesUpNoIncidents() {
        Rig rig = rig("");
        for (int i = 0; i < 10; i++) {
            rig.after("1m").see("deep", "a:warning");
            assertThat(rig.after("1m").see("deep", "a")).contains("trigger pager a");
        }
        assertThat(rig.alertState().alertsByMonitor().get("deep").incidents()).hasSize(2);
    }

    @Test
    void eachSeverityReachesItsOwnPeople() {
        Rig rig = new Rig("- {name: deep, severity: warning, who: {warning: [chat], critical: [pager]}}");
        assertThat(rig.see("deep", "a:warning")).containsExactly("trigger chat a");
        assertThat(rig.after("1m").see("deep", "a")).containsExactly("trigger pager a", "update chat a");
        assertThat(rig.after("1m").see("deep", "a:warning")).containsExactly("update chat a", "resolve pager a");
        assertThat(rig.after("1m").see("deep", "a:ok")).containsExactly("resolve chat a");
    }

    @Test
    void anEventThatMustBeSeenStaysOpenUntilItIs() {
        Rig rig = rig("until: acknowledged");
        rig.see("deep", "a", "b");
        assertThat(rig.after("1h").see("deep", "b")).isEmpty();
        assertThat(rig.acknowledge("deep", "a")).containsExactly("resolve pager a");
        assertThat(rig.acknowledge("deep", "b")).containsExactly("acknowledge pager b");
        assertThat(rig.after("1h").see("deep")).containsExactly("resolve pager b");
    }

    @Test
    void newMatchesSendAnUpdate() {
        Rig rig = rig("what: {sql: depth > 10}");
        rig.see("deep", "a:critical:1");
        assertThat(rig.after("1m").see("deep", "a:critical:1")).isEmpty();
        assertThat(rig.after("1m").see("deep", "a:critical:2")).containsExactly("update pager a");
        assertThat(rig.after("1m").see("deep", "a:critical:1")).isEmpty();
    }

    @Test
    void skippedPeriodsAreAnnouncedInOrder() {
        Rig rig = rig("");
        Evaluation missed = rig.judged("deep", "a");
        assertThat(rig.record(missed, rig.after("1d").judged("deep", "a:ok")))
                .containsExactly("trigger pager a", "resolve pager a");
    }

    @Test
    void whoeverGotTheTriggerGetsTheResolve() {
        Rig rig = rig("");
        rig.see("deep", "a");
        assertThat(rig.reload("- {name: deep, who: [pager], summary: reworded}"))
                .isEmpty();
        assertThat(rig.reload("- {name: deep, who: [backup]}")).containsExactly("trigger backup a");
        assertThat(rig.reload("- {name: other, which: {table: others}, who: [chat]}"))
                .containsExactly("resolve pager a", "resolve backup a");
        assertThat(rig.sent().summary()).endsWith("the monitor was removed");
    }

    @Test
    void wordsTakeTheKeyAndTheValue() {
        Rig rig = rig("summary: '${NAME} is at ${value}', owner: data, runbook: 'https://wiki.example.com/${name}'");
        rig.see("deep", "a b&c:critical:50");
        assertThat(rig.sent().summary()).isEqualTo("deep [name=a b&c]: a b&c is at 50");
        assertThat(rig.sent().facts()).contains(new Notification.Fact("Owner", "data"));
        assertThat(rig.sent().links()).contains(new Notification.Link("Runbook", "https://wiki.example.com/a%20b%26c"));
    }

    @Test
    void noDataResolvesWhereItIsSetToOk() {
        Rig rig = new Rig("- {name: deep, who: [pager], no_data: ok}");
        rig.see("deep", "a");
        assertThat(rig.after("1m").see("deep", "a:no_data")).containsExactly("resolve pager a");
    }

    @Test
    void newMatchesOfASkippedPeriodAreAnnouncedOnce() {
        Rig rig = rig("what: {sql: depth > 10}");

        assertThat(rig.record(
                        rig.judged("deep", "a:critical:1"),
                        rig.after("1m").judged("deep", "a:critical:2"),
                        rig.after("1m").judged("deep", "a:critical:2")))
                .containsExactly("trigger pager a", "update pager a");
    }

    @Test
    void theAlertOfAMonitorThatOnlySeemsGoneIsNeitherResolvedNorPagedAgain() {
        Rig rig = rig("");
        rig.see("deep", "a");

        assertThat(rig.reload("- {name: other, which: {table: others}, who: [chat]}", (id, run) -> true))
                .isEmpty();
        assertThat(rig.reload("- {name: deep, who: [pager]}")).isEmpty();
        assertThat(rig.after("1m").see("deep", "a:ok")).containsExactly("resolve pager a");
    }
}
