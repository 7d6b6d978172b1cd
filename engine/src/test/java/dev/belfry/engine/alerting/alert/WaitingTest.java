package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A page waits only for a result that could make it needless. */
class WaitingTest {
    private static final String CHILD = "- {name: child, who: [pager], depends_on: [parent]}\n";
    private static final String RESTART = "actions: {restart: {http: {url: 'http://127.0.0.1:9/restart'}}}";
    private static final String REMEDIED = "- {name: deep, who: [pager], then: {run: restart, wait: 10m, max: 1}, %s}";

    @Test
    void aChildDoesNotWaitForAParentThatIsNotDue() {
        Rig hourly = new Rig(CHILD + "- {name: parent, who: [backup], every: 1h}");
        hourly.see("parent", "a:ok");
        assertThat(hourly.after("15m").see("child", "a")).containsExactly("trigger pager a");

        Rig nightly = new Rig(CHILD + "- {name: parent, who: [backup], cron: 0 3 * * *}");
        assertThat(nightly.see("child", "a")).containsExactly("trigger pager a");
    }

    @Test
    void aChildWaitsForTheFirstResultOfANewParent() {
        Rig rig = new Rig(CHILD + "- {name: parent, who: [backup], every: 1h}");

        assertThat(rig.after("15m").see("child", "a")).isEmpty();
        assertThat(rig.after("1s").see("parent", "a:ok")).containsExactly("trigger pager a");
    }

    @Test
    void aRemedyThatWorkedWakesNobodyWhileKeepFiringForRunsOut() {
        Rig rig = new Rig(RESTART, REMEDIED.formatted("keep_firing_for: 30m"));
        rig.see("deep", "a");

        assertThat(rig.after("10m").see("deep", "a:ok")).isEmpty();
        assertThat(rig.after("10m").see("deep", "a:ok")).isEmpty();
        assertThat(rig.last().rechecks()).isEmpty();
        assertThat(rig.after("1m").see("deep", "a")).containsExactly("trigger pager a");
    }

    @Test
    void anEventThatMustBeSeenPagesEvenIfItsRemedyWorked() {
        Rig rig = new Rig(RESTART, REMEDIED.formatted("until: acknowledged"));
        rig.see("deep", "a");
        assertThat(rig.after("10m").see("deep", "a:ok")).containsExactly("trigger pager a");
    }

    @Test
    void theEarliestOfAnAlertsTimersWakesIt() {
        Rig rig = new Rig("- {name: deep, who: [pager], repeat: 20m, escalate: {after: 30m, who: [backup]}}");
        rig.see("deep", "a");

        assertThat(rig.alertState().due(Rig.START.plusSeconds(1199))).isEmpty();
        assertThat(rig.after("20m").tick()).containsExactly("reminder pager a");
        assertThat(rig.after("10m").tickAndRecheck()).containsExactly("trigger backup a");
    }

    @Test
    void timersThatWereStoppedRunAgainAfterTheNextEvaluation() {
        Rig rig = new Rig("- {name: deep, who: [pager], escalate: {after: 30m, who: [backup]}}");
        rig.see("deep", "a");
        rig.step(machine -> machine.stopTimers("deep"));

        assertThat(rig.after("1h").tick()).isEmpty();
        assertThat(rig.see("deep", "a")).containsExactly("trigger backup a");
    }
}
