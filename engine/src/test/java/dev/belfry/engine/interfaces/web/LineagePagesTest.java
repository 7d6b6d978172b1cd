package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.dbt.DbtProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LineagePagesTest {
    private static final String FEW =
            "monitors:\n  - {name: %s, which: {table: %s, by: [%s]}, what: {measure: count(*), below: 5}, every: 1m}\n";

    @Test
    void ofAnotherTeamsAlertOnlyTheTableShowsAndNamesStayText(@TempDir Path home) throws IOException {
        try (TwoTeams teams = new TwoTeams(home)) {
            String config = Files.readString(home.resolve("belfry.yaml"))
                    .replace(
                            "{queues: queues.csv}",
                            "{queues: queues.csv, staff: payroll.csv}, lineage: {dbt: manifest.json}")
                    .replace("sources: [people]", "sources: [people, db]");
            String manifest = new DbtProject()
                    .model("staff", "")
                    .model("queues", "", "model.shop.staff")
                    .node(
                            "exposures",
                            "exposure",
                            "e",
                            "label: `<b>Sales`, url: `javascript:alert(1)`",
                            "model.shop.queues")
                    .json();
            teams.site
                    .node
                    .write("belfry.yaml", config)
                    .write("manifest.json", manifest)
                    .write("rules/hr/r.yaml", FEW.formatted("hr-few", "staff, source: db", "wage"))
                    .write("rules/ads/r.yaml", FEW.formatted("ads-few", "queues", "name"));
            try (Site site = new Site(teams.site.node.restart())) {
                site.after("banners,50");
                site.after("banners,50");
                Site.Answer alerts = site.call("GET", "/api/v1/alerts", "", "Authorization", "Bearer the-token-of-ads");
                assertThat(alerts.json().at("/0/muted").asText())
                        .isEqualTo("folded into the alert on main.staff, upstream");
                assertThat(site.node.world().heard)
                        .singleElement()
                        .satisfies(heard -> assertThat(heard.notification().toString())
                                .contains("hr-few", "main.queues")
                                .doesNotContain("ads-few", "banners"));

                Site.Visitor ads = teams.signIn(site, "ads-member");
                for (String page : new String[] {
                    "/table?source=db&name=staff",
                    "/monitors/ads-few",
                    "/monitors/ads-few/alerts/" + alerts.json().at("/0/id").asText()
                }) {
                    assertThat(ads.get(page).body())
                            .contains("main, in trouble", "&lt;b&gt;Sales")
                            .doesNotContain("hr-few", "wage", "javascript:");
                }
                assertThat(teams.signIn(site, "visitor")
                                .get("/table?source=db&name=staff")
                                .status())
                        .isEqualTo(404);
            }
        }
    }
}
