package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Belfry has lost sight of has not recovered, and a resolve never says that it has. */
class NotRecoveredTest extends NodeScenario {
    private static final String DEEP = "name: deep, " + DEPTH;
    private static final String LATEST =
            "name: failed, " + JOBS + ", what: {sql: status = 'failed', window: 2m, latest: true}";
    private static final String TENANTS =
            "name: deep, for_each: {query: select * from tenants}, which: {table: queues, where: 'name = ${tenant}'},"
                    + " what: {measure: max(depth), above: '${most}'}";

    private void failedLongAgo() {
        assertThat(start(LATEST).runs("10:00,load,failed").minutes(4)).containsExactly("10:01 trigger pager load");
    }

    private TestNode tenants(String... rows) {
        return node.write("tenants.csv", "tenant,most\n" + String.join("\n", rows) + "\n");
    }

    @Test
    void aRenamedMonitorKeepsItsAlertItsMemoryAndItsSilence() {
        failedLongAgo();
        String incident = node.last().incident();
        silence(key("failed", "job", "other"), "1h");
        node.reload(rules(LATEST.replace("name: failed", "name: job-failed")));
        assertThat(node.runs("10:00,load,failed", "10:05,other,failed").minutes(3))
                .isEmpty();

        assertThat(node.runs("10:00,load,failed", "10:07,load,ok").minute()).containsExactly("resolve pager load");
        assertThat(node.last().incident()).isEqualTo(incident);
        assertThat(node.last().monitor()).isEqualTo("job-failed");
    }

    @Test
    void aMonitorThatJudgesSomethingElseIsNoRename() {
        start(DEEP).depths("a,50").look();
        assertThat(node.reload(rules(DEEP.replace("deep", "deeper").replace("10", "20")))
                        .minute())
                .containsExactlyInAnyOrder("trigger pager a", "resolve pager a");
    }

    @Test
    void aMovedMonitorKeepsItsAlert() {
        failedLongAgo();
        assertThat(node.write("rules/other.yaml", rules(LATEST))
                        .reload("monitors: []")
                        .minutes(2))
                .isEmpty();
    }

    @Test
    void anEditedWhereResolvesOnlyWhatItLeavesOut() {
        start(LATEST).runs("10:00,load,failed", "10:00,trial,failed").minutes(4);
        node.reload(rules(LATEST.replace("by:", "where: job <> 'trial', by:")));
        assertThat(node.minutes(2)).containsExactly("10:05 resolve pager trial");
        assertThat(node.last().summary()).contains("the monitor was edited");
    }

    @Test
    void reorderingByResolvesNothing() {
        String keyed = LATEST.replace("[job]", "{job: job, letter: 'left(job, 1)'}");
        start(keyed).runs("10:00,load,failed").minutes(4);
        node.reload(rules(LATEST.replace("[job]", "{letter: 'left(job, 1)', job: job}")));
        assertThat(node.minutes(2)).isEmpty();
        assertThat(node.runs("10:06,load,ok").minute()).containsExactly("resolve pager l/load");
    }

    @Test
    void renamingASourceResolvesNothing() {
        failedLongAgo();
        assertThat(node.reconfigure("db:", "warehouse:").restart().minutes(2)).isEmpty();
        assertThat(node.runs("10:06,load,ok").minute()).containsExactly("resolve pager load");
    }

    @Test
    void aRetiredJobIsForgottenUntilItFailsAgain() {
        failedLongAgo();
        node.controls().forget(key("failed", "job", "load"), "on-call");
        assertThat(node.minutes(2)).containsExactly("10:05 resolve pager load");
        assertThat(node.last().summary()).contains("forgotten by on-call; it has not recovered");
        assertThat(node.runs("10:00,load,failed", "10:06,load,failed").minute()).containsExactly("trigger pager load");
    }

    @Test
    void aForgottenStaleKeyIsNotFoundAgainByItsOldRows() {
        start("name: fresh, " + JOBS + ", what: {freshness: 2m}")
                .runs("10:00,gone,ok")
                .minutes(3);
        node.controls().forget(key("fresh", "job", "gone"), "on-call");
        assertThat(node.restart().minutes(3)).containsExactly("10:04 resolve pager gone");
        assertThat(node.runs("10:06,gone,ok").minutes(3)).containsExactly("10:09 trigger pager gone");
    }

    @Test
    void forgetNeedsAKeyWithAnAlert() {
        failedLongAgo();
        assertThatThrownBy(() -> node.controls().forget(Selector.of("failed"), "on-call"))
                .hasMessageContaining("Name the key");
        assertThatThrownBy(() -> node.controls().forget(key("failed", "jbo", "load"), "on-call"))
                .hasMessageContaining("job");
    }

    @Test
    void anAcknowledgedStaleKeyIsDroppedAfterAWeekInTrueWords() {
        start("name: fresh, " + JOBS + ", what: {freshness: 2m}")
                .runs("10:00,gone,ok")
                .minutes(3);
        acknowledge(Selector.of("fresh"));
        assertThat(node.at("2026-03-10T10:00:00Z")).contains("resolve pager gone");
        assertThat(world.heard)
                .anyMatch(message ->
                        message.notification().summary().endsWith("no rows for over 7d, and is no longer watched"));
    }

    @Test
    void aSuddenlyEmptyRulesFolderCountsAsMissing() throws IOException {
        start(DEEP).depths("a,50").look();
        Files.delete(home.resolve("rules/rules.yaml"));
        assertThat(node.reload().minutes(2)).containsExactly("10:01 trigger ops belfry:rule-file-broken");
        assertThat(node.restart().depths("a,50", "b,50").minute()).containsExactly("trigger pager b");
        assertThat(node.reload("monitors: []").minute())
                .contains("resolve pager a", "resolve ops belfry:rule-file-broken");
    }

    @Test
    void aRowThatIsBrieflyMissingResolvesNothing() {
        start(TENANTS);
        tenants("a,10", "b,10").depths("a,50", "b,0").minute();
        assertThat(tenants("b,10").minute()).isEmpty();
        assertThat(tenants("a,10", "b,10").minutes(3)).isEmpty();
        assertThat(tenants("b,10").minutes(3)).containsExactly("10:08 resolve pager a");
    }

    @Test
    void anAlertWhoseRowHasGoneBadStillEscalates() {
        start(TENANTS + ", escalate: {after: 3m, who: [backup]}");
        tenants("a,10", "b,10").depths("a,50", "b,0").minute();
        assertThat(tenants("a,ten", "b,10").minutes(4))
                .containsExactly("10:02 trigger ops belfry:for-each-broken", "10:04 trigger backup a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'destinations:'    | '  other: {type: duckdb}\\ndestinations:'
            'pager: {'         | 'other: {'
            'weekdays: {'      | 'other: {'
            'restart: {'       | 'other: {'""")
    void aConfigurationThatWouldStopAMonitorIsRefused(String text, String replacement) {
        start(DEEP + ", calendar: weekdays, then: {run: restart}").look();
        assertThat(problemsOfTheConfiguration()).isEmpty();
        node.reconfigure(text, replacement.replace("\\n", "\n"));
        assertThat(problemsOfTheConfiguration()).isNotEmpty();

        assertThat(node.restart().look()).containsExactly("trigger ops belfry:rule-file-broken");
        assertThat(node.last().summary()).contains("deep is not running").doesNotContain("stays in force");
    }

    @Test
    void butNotIfTheRulesChangeWithIt() {
        start(DEEP, LATEST).look();
        node.reconfigure("pager:", "oncall:").reload(rules(DEEP).replace("pager", "oncall"));
        assertThat(problemsOfTheConfiguration()).isEmpty();
    }

    private List<String> problemsOfTheConfiguration() {
        return node.engine().whatWouldStop(ConfigReader.read(home.resolve("belfry.yaml"), name -> null));
    }

    @Test
    void anAcknowledgedFailedJobIsStillOpenAfterTwoWeeks() {
        failedLongAgo();
        acknowledge(Selector.of("failed"));
        node.look();
        assertThat(node.at("2026-03-10T10:00:00Z")).isEmpty();
        assertThat(node.at("2026-03-18T10:00:00Z")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"measure: count(*), window: 2m, below: 1", "freshness: 2m"})
    void anEditedWhereKeepsTheAlertOfAKeyThatHasGoneSilent(String what) {
        String quiet = "name: quiet, " + JOBS + ", what: {" + what + "}";
        assertThat(start(quiet).runs("10:00,load,ok", "10:00,trial,ok").minutes(4))
                .hasSize(2);
        node.at("2026-03-20T10:00:00Z");
        node.reload(rules(quiet.replace("by:", "where: job <> 'trial', by:")));
        assertThat(node.minutes(3))
                .filteredOn(message -> message.contains("resolve"))
                .containsExactly("10:01 resolve pager trial");
    }
}
