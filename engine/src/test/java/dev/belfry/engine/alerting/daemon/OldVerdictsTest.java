package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.notifiers.Notification;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Nothing pages, mutes or runs an action because of what was true some time ago. */
class OldVerdictsTest extends NodeScenario {
    private static final String HOURLY = "name: deep, every: 1h, " + DEPTH;
    private static final String FAILED = "name: failed, " + JOBS + ", what: {sql: status = 'failed', window: %s}, ";

    @Test
    void aBreachThatWasMendedBeforeItsSilenceEndsDoesNotPage() {
        start(HOURLY).depths("a,50", "b,50");
        silence(Selector.of("deep"), "10m");
        node.look();
        assertThat(node.depths("a,0", "b,50").minutes(11)).containsExactly("10:10 trigger pager b");
    }

    @Test
    void norDoesItRunItsAction() {
        start(HOURLY + ", then: {run: restart}").depths("a,50", "b,50");
        silence(Selector.of("deep"), "10m");
        node.look();
        assertThat(node.depths("a,0", "b,50").minutes(11)).containsExactly("10:10 trigger restart b");
    }

    @Test
    void aSilenceThatEndedInDowntimeWaitsForTheFirstEvaluation() {
        start(HOURLY).depths("a,50");
        silence(Selector.of("deep"), "10m");
        node.look();
        world.now = world.now.plusSeconds(3 * 3600);
        assertThat(node.depths("a,0").restart().look()).isEmpty();
        assertThat(node.minutes(3)).isEmpty();
    }

    @Test
    void aMonitorThatWasMendedDuringItsSilenceIsNotReportedAsBroken() {
        start(HOURLY).write("queues.csv", "other,columns\n1,2\n");
        silence(Selector.of("deep"), "10m");
        node.minutes(5);
        assertThat(node.engine().alertState().alertsOf("belfry:monitor-broken").alerts())
                .hasSize(1);
        assertThat(node.depths("a,0").minutes(8)).isEmpty();
    }

    @Test
    void forRunsOutBetweenDistantRuns() {
        start("name: deep, every: 1d, for: 10m, " + DEPTH)
                .depths("a,50", "b,50")
                .look();
        assertThat(node.depths("a,0", "b,50").minutes(11)).containsExactly("10:10 trigger pager b");
    }

    @Test
    void forCountsAPredicateFromItsRow() {
        start(FAILED.formatted("15m") + "every: 15m, for: 5m").look();
        assertThat(node.runs("10:02,early,failed", "10:13,late,failed").minutes(20))
                .containsExactly("10:15 trigger pager early", "10:18 trigger pager late", "10:18 resolve pager early");
    }

    @Test
    void forDoesNotCountTimeWithoutData() {
        start("name: deep, for: 5m, " + DEPTH).depths("a,50").look();
        assertThat(node.minutes(1)).isEmpty();
        assertThat(node.depths("a,", "b,1").minutes(10)).isEmpty();
        assertThat(node.depths("a,50").minutes(4)).containsExactly("10:15 trigger pager a");
    }

    @Test
    void twoBlipsThreeDaysApartAreNotOneBreach() {
        start("name: deep, for: 2m, " + DEPTH).depths("a,50").look();
        node.minute();
        node.depths("a,", "b,1").minute();
        assertThat(node.depths("a,50").at("2026-03-05T10:00:00Z")).isEmpty();
    }

    @Test
    void afterTheWeekendTheNextScheduledRunDecides() {
        start().reload("monitors: [{name: deep, who: [pager], cron: 0 8 * * *, calendar: weekdays, " + DEPTH + "}]");
        assertThat(node.depths("a,50", "b,50").at("2026-03-08T08:00:00Z")).isEmpty();
        assertThat(node.at("2026-03-09T00:00:00Z")).isEmpty();
        assertThat(node.minutes(3)).isEmpty();
        assertThat(node.depths("a,0", "b,50").at("2026-03-09T08:00:00Z")).containsExactly("trigger pager b");
    }

    @Test
    void anEscalationLooksAgainFirst() {
        start(HOURLY + ", escalate: {after: 5m, who: [backup]}")
                .depths("a,50", "b,50")
                .look();
        assertThat(node.depths("a,0", "b,50").minutes(6))
                .containsExactlyInAnyOrder("10:05 trigger backup b", "10:05 resolve pager a");
    }

    @Test
    void anEscalationCountsFromThePageOfTheHighestSeverity() {
        start(
                        "name: deep, which: {table: queues, by: [name]}, what: {measure: max(depth), above: {warning: 10, critical: 100}},"
                                + " who: {warning: [ops], critical: [pager]}, escalate: {after: 3m, who: [backup]}")
                .depths("a,50")
                .look();
        assertThat(node.minutes(5)).isEmpty();
        assertThat(node.depths("a,500").minutes(5)).containsExactly("10:06 trigger pager a", "10:09 trigger backup a");
    }

    @Test
    void anEscalationWaitsWhileTheAlertIsRecovering() {
        start("name: deep, keep_firing_for: 10m, escalate: {after: 3m, who: [backup]}, " + DEPTH)
                .depths("a,50")
                .look();
        assertThat(node.depths("a,0").minutes(5)).isEmpty();
        assertThat(node.depths("a,50").minute()).containsExactly("trigger backup a");
    }

    @Test
    void aJobThatKeepsFailingUsesUpItsAttemptsAndPages() {
        start(FAILED.formatted("5m") + "every: 5m, then: {run: restart, max: 2}")
                .look();
        assertThat(node.runs("10:01,load,failed", "10:16,load,failed", "10:31,load,failed")
                        .minutes(35))
                .containsExactly(
                        "10:05 trigger restart load", "10:20 trigger restart load", "10:35 trigger pager load");
    }

    @Test
    void anActionIsRepeatedOnlyForANewRow() {
        start(FAILED.formatted("12m") + "then: {run: restart, wait: 5m, max: 3}")
                .look();
        assertThat(node.runs("10:00,once,failed", "10:00,twice,failed", "10:07,twice,failed")
                        .minutes(19))
                .containsExactlyInAnyOrder(
                        "10:01 trigger restart once",
                        "10:01 trigger restart twice",
                        "10:08 trigger restart twice",
                        "10:18 trigger pager twice");
    }

    @Test
    void aDeadSourceGetsAPageAndNoFurtherAction() {
        start(HOURLY + ", then: {run: restart, wait: 2m, max: 3}")
                .depths("a,50")
                .look();
        assertThat(node.write("queues.csv", "other,columns\n1,2\n").minutes(5))
                .contains("10:04 trigger pager a")
                .noneMatch(message -> message.contains("restart"));
        assertThat(node.last().facts()).extracting(Notification.Fact::name).contains("Last seen");
    }

    @Test
    void aFreshnessLimitDoesNotRunOnDaysOff() {
        start("name: fresh, every: 1h, calendar: weekdays, " + JOBS + ", what: {freshness: 26h}");
        node.write("runs.csv", "ts,job,status\n2026-03-06T06:00:00Z,load,ok\n");
        for (String time : List.of("06T07", "07T12", "08T23", "09T00", "09T08")) {
            assertThat(node.at("2026-03-" + time + ":00:00Z")).as(time).isEmpty();
        }
        assertThat(node.at("2026-03-09T09:00:00Z")).containsExactly("trigger pager load");
        assertThat(node.last().summary()).contains("1d 3h old without its days off");
    }
}
