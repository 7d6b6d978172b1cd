package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.daemon.view.Why;
import dev.belfry.notifiers.Notification;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainTest {
    /**
     * Ten rows an hour for each region and version. From 09:00 on the last day, eu has none of version 2 and two of
     * version 1, and asia's requests are slow.
     */
    private static final String EVENTS = """
            create table events as
            select hour + to_minutes(30 + n) as ts, region, version, 'acme' as tenant, n % 2 as parity,
                   if(region = 'asia' and hour >= '2026-03-02 09:00Z', 900, 100) as millis
            from range(timestamptz '2026-02-20 00:00Z', timestamptz '2026-03-02 12:00Z', interval 1 hour) h(hour),
                 unnest(['eu', 'us', 'asia']) r(region), unnest([1, 2]) v(version), range(10) t(n)
            where not (region = 'eu' and hour >= '2026-03-02 09:00Z' and (version = 2 or n > 1))""";

    private static final String FEW = "what: {measure: count(*), window: 1h, below: 50}";

    @TempDir
    Path home;

    private TestNode node(String rule) {
        return new TestNode(home, "monitors: []")
                .write(
                        "belfry.yaml",
                        "sources: {db: {type: duckdb, init: setup.sql}}\ndestinations: {pager: {type: log}}")
                .write("setup.sql", EVENTS)
                .write(
                        "rules/rules.yaml",
                        "defaults: {which: {table: events, time: ts}, who: pager, every: 1m}\nmonitors: [{name: m, "
                                + rule + "}]")
                .restart();
    }

    private String page(String rule) {
        try (TestNode node = node(rule)) {
            assertThat(node.look()).hasSize(1);
            return node.last().summary();
        }
    }

    @Test
    void aMeasureNamesTheValueThatAccountsForItsDrop() {
        assertThat(page(FEW + ", explain: [version, region], which: {by: tenant}"))
                .endsWith("is 42, below 50; 100% of the drop is region=eu");
    }

    @Test
    void aBaselineComparesWithThePeriodsBefore() {
        assertThat(page("what: {measure: count(*), per: 1h, baseline: 2d, alert_on: low, explain: region}"))
                .endsWith("; 100% of the drop is region=eu");
    }

    @Test
    void anAnomalyComparesWithTheSameHourAWeekAgo() {
        assertThat(page("what: {measure: sum(millis), per: 1h, anomaly: both}, explain: region"))
                .endsWith("; 100% of the rise is region=asia");
    }

    @Test
    void anAverageNamesTheValueThatIsPastTheLimit() {
        assertThat(page("what: {measure: avg(millis), window: 1h, above: 300}, explain: [region, parity]"))
                .endsWith("; it comes mostly from region=asia, where it is 900");
    }

    @Test
    void anEvenDropBlamesNoValue() {
        assertThat(page(FEW + ", explain: [parity, tenant]")).endsWith("; no value of parity or tenant stands out");
    }

    @Test
    void itIsReadOnlyWhenTheAlertFiresAndLaterMessagesSayHowOldItIs() {
        try (TestNode node = node(FEW + ", explain: region, for: 2m, repeat: 12m")) {
            node.look();
            for (int minute = 0; minute < 14; minute++) {
                node.minute();
            }
            assertThat(node.world().heard).map(String::valueOf).containsExactly("trigger pager", "reminder pager");
            assertThat(node.last().summary()).doesNotContain("region");
            assertThat(node.last().facts())
                    .contains(new Notification.Fact("When it began", "100% of the drop is region=eu"));
            assertThat(timeline(node))
                    .filteredOn(text -> text.contains("region"))
                    .hasSize(1);
        }
    }

    @Test
    void aBrokenColumnLeavesThePageAndTheOtherColumns() {
        try (TestNode node = node(FEW + ", explain: [regoin, region]")) {
            node.look();
            assertThat(node.last().summary()).endsWith("below 50; 100% of the drop is region=eu");
            assertThat(timeline(node)).anyMatch(text -> text.startsWith("explain failed") && text.contains("regoin"));
        }
    }

    @Test
    void aSlowReadFollowsThePageAsAnUpdate() {
        try (TestNode node = node(FEW + ", explain: region")) {
            List<Runnable> held = new ArrayList<>();
            node.world().aside = held::add;
            assertThat(node.minute()).containsExactly("trigger pager");
            assertThat(node.last().summary()).endsWith("below 50");
            node.world().aside = Runnable::run;
            List.copyOf(held).forEach(Runnable::run);
            assertThat(node.look()).containsExactly("update pager");
            assertThat(node.last().summary()).endsWith("100% of the drop is region=eu");
        }
    }

    @Test
    void anotherMonitorOfTheSameRunPagesBeforeTheWaitForASlowRead() {
        try (TestNode node = node(FEW + ", explain: region}, {name: other, " + FEW)) {
            node.world().aside = new ArrayList<Runnable>()::add;
            node.minute();
            assertThat(node.world().heard)
                    .map(heard -> heard.notification().monitor())
                    .containsExactly("other", "m");
        }
    }

    private static List<String> timeline(TestNode node) {
        return Views.of(node.engine(), Caller.OPERATOR).why(Selector.of("m"), 50).timeline().stream()
                .map(Why.Moment::text)
                .toList();
    }
}
