package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TeamsTest {
    private static final String ALL = "{'monitor': '*', 'for': '1h', 'author': 'a job', 'reason': 'a move'}";

    private TwoTeams teams;
    private TestNode node;

    @BeforeEach
    void start(@TempDir Path home) throws IOException {
        teams = new TwoTeams(home);
        node = teams.site.node;
    }

    @AfterEach
    void stop() {
        teams.close();
    }

    @Test
    void aTeamsSilenceOfEverythingMutesThatTeamAloneEvenAfterARestart() {
        ads("POST", "/silences", ALL);

        assertThat(node.restart().minute()).containsExactly("trigger hr-pager salaries");
    }

    @Test
    void aTeamSeesTheOperatorsSilenceAndCanEndItOnlyIfItIsTheirsAlone() throws IOException {
        String wide =
                teams.api(Site.TOKEN, "POST", "/silences", ALL).json().get("id").asText();
        String narrow = teams.api(Site.TOKEN, "POST", "/silences", ALL.replace("*", "ads-deep"))
                .json()
                .get("id")
                .asText();
        teams.api(Site.TOKEN, "POST", "/silences", ALL.replace("*", "hr-deep"));

        assertThat(ads("GET", "/silences", "").json().findValuesAsText("id")).containsExactlyInAnyOrder(wide, narrow);
        assertThat(ads("DELETE", "/silences/" + wide, "").status()).isEqualTo(403);
        assertThat(ads("DELETE", "/silences/" + narrow, "").status()).isEqualTo(200);
        assertThat(ads("GET", "/audit?q=silence", "").json())
                .hasSize(3)
                .asString()
                .doesNotContain("\"hr");
    }

    @Test
    void aTeamHearsOfItsOwnBrokenFileAndTheOperatorsOfTheirs() throws IOException {
        node.minute();

        node.write("rules/ads/bad.yaml", "monitors: 1")
                .write("rules/bad.yaml", "monitors: 1")
                .reload();

        assertThat(node.look())
                .containsExactlyInAnyOrder(
                        "trigger ads-pager belfry:rule-file-broken", "trigger ops belfry:rule-file-broken");
        assertThat(ads("GET", "/status", "").json().get("rule_errors"))
                .singleElement()
                .asString()
                .contains("ads/bad.yaml");
        assertThat(ads("GET", "/deliveries", "").json().findValuesAsText("monitor"))
                .containsExactly("belfry:rule-file-broken", "ads-deep");
        node.write("rules/ads/bad.yaml", "monitors: []").reload();
        assertThat(node.look()).containsExactly("resolve ads-pager belfry:rule-file-broken");
    }

    @Test
    void takingOverTheNameOfARemovedMonitorShowsNoneOfItsPast() {
        teams.minute();
        node.write("rules/hr/r.yaml", "monitors: []").reload();
        teams.minute();
        node.write("rules/ads/taken.yaml", TwoTeams.RULE.formatted("hr-deep", "queues", "depth"))
                .reload();
        teams.minute();

        Site.Visitor member = teams.signIn("ads-member");
        assertThat(List.of(
                        member.get("/monitors/hr-deep"),
                        member.get("/deliveries"),
                        ads("GET", "/monitors/hr-deep/why", "")))
                .allSatisfy(
                        answer -> assertThat(answer.body()).contains("banners").doesNotContain("salaries"));
        String random = "name=\"submission\" value=\"[^\"]+\"";
        assertThat(member.get("/monitors/hr-deep?q=sala")
                        .body()
                        .replaceAll(random, "")
                        .replace("sala", "none"))
                .isEqualTo(member.get("/monitors/hr-deep?q=none").body().replaceAll(random, ""));
    }

    @Test
    void theEditorHasTheTeamsRightsAndItsSourceReadsNoOtherFile() {
        Site.Visitor member = teams.signIn("ads-member");
        String rule = "monitors: [{name: m, which: {%s}, what: {measure: count(*), above: 0}, every: 1h}]";
        String payroll = rule.formatted("source: people, table: payroll");
        String file = node.engine().config().home().resolve("payroll.csv").toString();

        assertThat(member.post("/check", "yaml", payroll).body()).contains("the team ads may not read people");
        assertThat(member.post("/check", "yaml", payroll, "team", "hr").status())
                .isEqualTo(403);
        assertThat(member.post("/backtest", "yaml", payroll, "span", "2h").status())
                .isEqualTo(400);
        assertThat(member.post(
                                "/backtest",
                                "yaml",
                                rule.formatted("query: \"select * from read_csv('" + file + "')\", by: [name]"),
                                "span",
                                "2h")
                        .body())
                .doesNotContain("salaries");
    }

    @Test
    void theEditorSaysOnlyThatAnotherTeamsNameIsTakenAndLetsADraftDependOnIt() {
        Site.Visitor member = teams.signIn("ads-member");
        String rule = TwoTeams.RULE.formatted("hr-deep", "queues", "depth");

        assertThat(member.post("/check", "yaml", rule).body())
                .contains("the name \"hr-deep\" is taken")
                .doesNotContain("hr/", "r.yaml");
        String dependent = rule.replace("hr-deep", "ads-new")
                .replace("every:", "depends_on: [{monitor: hr-deep, key: any}], every:");
        assertThat(member.post("/check", "yaml", dependent).body()).contains("No mistakes");
    }

    @Test
    void anAdminFindsATeamsAlertsAndMonitorsByItsName() {
        teams.minute();
        Site.Visitor admin = teams.signIn("admin");

        assertThat(admin.get("/monitors?q=team%3Dads").body())
                .contains("ads-deep")
                .doesNotContain("hr-deep");
        assertThat(admin.get("/?q=team%3Dads").body())
                .contains("monitors/ads-deep/alerts/")
                .doesNotContain("monitors/hr-deep/alerts/");
    }

    @Test
    void ofAnotherTeamsMonitorADependentLearnsOnlyTheName() {
        String rule = TwoTeams.RULE.formatted("ads-deep", "queues", "depth");
        node.write("rules/ads/r.yaml", rule.replace("every:", "depends_on: [{monitor: hr-deep, key: any}], every:"))
                .reload();
        node.minute();
        node.minute();

        assertThat(ads("GET", "/monitors/ads-deep/why", "").body())
                .contains("it depends on hr-deep, which is firing")
                .doesNotContain("salaries");
    }

    private Site.Answer ads(String method, String path, String body) {
        return teams.api(TwoTeams.ADS_TOKEN, method, path, body);
    }
}
