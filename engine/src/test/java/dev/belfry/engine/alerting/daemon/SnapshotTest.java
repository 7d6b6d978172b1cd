package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Periods of a table that has no time column. */
class SnapshotTest extends NodeScenario {
    private static final String WHICH = "which: {table: queues, by: [name]}, what: {measure: sum(depth), per: 1d, ";
    private static final String ANOMALY = "name: depth, " + WHICH + "anomaly: both}";

    @Test
    void theHistoryOutlivesARestartAndAnEditAndALateRebuildClearsTheAlert() {
        start(ANOMALY).depths("a,1000", "b,50");
        days(3, 11);
        node.restart().reload(rules("name: renamed, " + WHICH + "baseline: 14d}, severity: warning"));

        node.depths("a,3");
        assertThat(day(12)).containsExactlyInAnyOrder("trigger pager a", "trigger pager b");
        assertThat(node.depths("a,1000").minute()).containsExactly("resolve pager a");
        assertThat(node.depths("a,1000", "b,50").minute()).containsExactly("resolve pager b");
    }

    @Test
    void aSnapshotThatIsFineStandsForItsPeriod() {
        start(ANOMALY).depths("a,1000");
        days(3, 11);
        assertThat(node.depths("a,0").minutes(2)).isEmpty();
        assertThat(node.restart().minute()).isEmpty();
    }

    @Test
    void daysOnWhichTheDaemonDidNotRunAreNotEmptyDays() {
        start(ANOMALY).depths("a,1000");
        days(3, 11);
        assertThat(day(15)).isEmpty();
        node.depths("a,400");
        assertThat(day(16)).containsExactly("trigger pager a");
    }

    @Test
    void anotherMeasureStartsAnew() {
        start(ANOMALY).depths("a,1000");
        days(3, 11);
        node.reload(rules(ANOMALY.replace("sum(depth)", "sum(depth) * 10")));
        days(12, 13);
    }

    private void days(int first, int last) {
        for (int day = first; day <= last; day++) {
            assertThat(day(day)).isEmpty();
        }
    }

    private List<String> day(int day) {
        return node.at("2026-03-%02dT00:01:00Z".formatted(day));
    }
}
