package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiTest {
    private Site site;

    @BeforeEach
    void start(@TempDir Path home) throws IOException {
        site = new Site(home, TestNode.DEEP);
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @Test
    void theApiNeedsATokenInItsHeader() {
        assertThat(site.get("/api/v1/alerts").status()).isEqualTo(401);
        assertThat(site.get("/api/v1/alerts?token=" + Site.TOKEN).status()).isEqualTo(401);
        assertThat(site.call("GET", "/api/v1/alerts", "", "Authorization", "Bearer wrong")
                        .status())
                .isEqualTo(401);
        assertThat(site.login(Site.TOKEN).get("/api/v1/alerts").status()).isEqualTo(401);
        assertThat(site.api("GET", "/alerts", "").status()).isEqualTo(200);
    }

    @Test
    void theReadOnlyTokenLooksButDoesNotAct() {
        site.after("a,50");
        String[] reader = {"Authorization", "Bearer " + Site.READ_TOKEN};

        assertThat(site.call("GET", "/api/v1/alerts", "", reader).body()).contains("\"deep\"");
        assertThat(site.call("POST", "/api/v1/acknowledgements", "{\"monitor\": \"*\", \"author\": \"x\"}", reader)
                        .status())
                .isEqualTo(403);
        assertThat(site.call("DELETE", "/api/v1/silences/1", "", reader).status())
                .isEqualTo(403);
        assertThat(site.alerts().get(0).acknowledgedBy()).isNull();
    }

    @Test
    void alertsAreFilteredAcknowledgedAndSilenced() throws IOException {
        site.after("a,50", "b,60");

        assertThat(site.api("GET", "/alerts?key=name%3Db", "").json().findValuesAsText("value"))
                .containsExactly("60");
        assertThat(site.api("POST", "/acknowledgements", "{\"key\": {\"name\": \"a\"}, \"author\": \"job\"}")
                        .json())
                .hasSize(1);
        Site.Answer made = site.api(
                "POST",
                "/silences",
                "{\"key\": {\"name\": \"b\"}, \"for\": \"2h\", \"author\": \"job\", \"reason\": \"deploy\"}");

        assertThat(made.status()).isEqualTo(201);
        assertThat(site.api("GET", "/alerts", "").json().findValuesAsText("state"))
                .containsExactly("acknowledged", "muted");
        assertThat(site.api("DELETE", "/silences/" + made.json().get("id").asText(), "")
                        .status())
                .isEqualTo(200);
        assertThat(site.api("GET", "/silences", "").json()).isEmpty();
    }

    @Test
    void aBadBodyIsRefusedWithItsCause() throws IOException {
        Map<String, String> causes = Map.of(
                "", "must be a JSON object",
                "null", "must be a JSON object",
                "{", "not valid JSON",
                "{\"monitr\": \"deep\"}", "unknown field monitr",
                "{\"until\": \"soon\"}", "cannot read the field until",
                "{\"for\": \"2h\"}", "name a monitor",
                "{\"monitor\": \"deep\"}", "a silence must end",
                "{\"monitor\": \"deep\", \"for\": \"2\"}", "has no unit",
                "{\"monitor\": \"deep\", \"for\": \"2h\"}", "give the author");
        for (var bad : causes.entrySet()) {
            Site.Answer answer = site.api("POST", "/silences", bad.getKey());
            assertThat(answer.status()).as(bad.getKey()).isEqualTo(400);
            assertThat(answer.json().get("error").asText()).contains(bad.getValue());
        }
        assertThat(site.api("GET", "/deliveries?limit=-1", "").status()).isEqualTo(400);
        assertThat(site.api("GET", "/deliveries?status=queued", "").status()).isEqualTo(400);
        assertThat(site.api("GET", "/nothing", "").body()).contains("nothing is at this address");
        assertThat(site.api("GET", "/monitors/depe/why", "").json().get("error").asText())
                .contains("deep");
        assertThat(site.api("POST", "/deliveries/7/retry", "").status()).isEqualTo(404);
    }

    @Test
    void noOddValueInARequestIsTakenForAFaultOfTheServer() {
        site.after("a,50");
        List<String> values = List.of(
                "null",
                "\"\"",
                "\"\\u0000\"",
                "-1",
                "1e400",
                "true",
                "[]",
                "[null]",
                "{}",
                "{\"name\": null}",
                "{\"name\": {}}",
                "{\"\": \"\"}",
                "\"+1000000000-12-31T23:59:59Z\"",
                "\"-1000000000-01-01T00:00:00Z\"",
                "\"99999999999999999w\"",
                "\"999999999w\"",
                "999999999999999999999");
        for (String field : List.of("monitor", "source", "key", "labels", "author", "reason", "for", "from", "until")) {
            for (String value : values) {
                String body =
                        "{\"monitor\": \"deep\", \"author\": \"x\", \"reason\": \"y\", \"for\": \"1h\", \"%s\": %s}"
                                .formatted(field, value);
                Site.Answer answer = site.api("POST", "/silences", body);

                assertThat(answer.status()).as(body).isLessThan(500);
                assertThat(answer.body()).as(body).doesNotContain("java.", "dev.belfry");
            }
        }
        assertThat(site.login(Site.TOKEN).get("/silences").status()).isEqualTo(200);
        assertThat(site.after("a,50").alerts()).hasSize(1);
    }

    @Test
    void anOversizeBodyIsRefused() {
        assertThat(site.api("POST", "/silences", " ".repeat(1_000_001)).status())
                .isEqualTo(413);
    }

    @Test
    void metricsAreOpenAndNameNoMonitorOrKey() {
        site.after("secret-tenant,50");

        assertThat(site.get("/metrics").body())
                .contains(
                        "belfry_alerts{severity=\"critical\",state=\"firing\"} 1.0",
                        "belfry_source_up{source=\"db\"} 1.0")
                .doesNotContain("secret-tenant", "deep");
    }

    @Test
    void metricsAnswerWhileTheStateIsDown() {
        site.after("a,50").node.engine().store().database().close();
        site.node
                .engine()
                .run(
                        site.node.engine().inForce().slots().iterator().next(),
                        site.node.world().now.plusSeconds(60));
        site.node.engine().inspect();

        assertThat(site.get("/metrics").body()).contains("belfry_progress 0.0").doesNotContain("belfry_outbox_queued{");
    }

    @Test
    void theShippedDashboardAndRulesNameOnlyMetricsThatExist() throws IOException {
        String metrics = site.after("a,50").get("/metrics").body();
        for (String file :
                List.of("deploy/monitoring/alerts.yaml", "deploy/monitoring/dashboard.json", "docs/operations.md")) {
            assertThat(Pattern.compile("(belfry|jvm)_\\w+")
                            .matcher(Files.readString(Path.of("..", file)))
                            .results())
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(metrics).contains("# TYPE " + name.group() + " "));
        }
    }

    @Test
    void theProbesFollowTheTimers() {
        assertThat(site.get("/healthz").status()).isEqualTo(200);
        assertThat(site.get("/readyz").body()).isEqualTo("starting\n");

        site.node.look();
        assertThat(site.get("/readyz").status()).isEqualTo(200);

        site.node.world().now = site.node.world().now.plusSeconds(61);
        assertThat(site.get("/healthz").status()).isEqualTo(503);
        assertThat(site.get("/readyz").status()).isEqualTo(503);
    }
}
