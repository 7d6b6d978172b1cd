package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoveragePageTest {
    private static final String WATCH = """
              - {name: all, which: {tables: [queues]}, what: {watch: [freshness, volume, schema]}, who: [pager], every: 1m}
            """;

    @Test
    void aTableShowsItsMonitorsItsSizeAndItsSchemaChanges(@TempDir Path home) throws IOException {
        try (Site site = new Site(home, TestNode.DEEP + WATCH)) {
            site.after("a,1", "b,2");
            Site.Visitor visitor = site.login(Site.TOKEN);
            assertThat(visitor.get("/coverage").body())
                    .contains("main.queues", "Learning", "monitors/deep", "monitors/all");

            site.node.write("queues.csv", "name,depth,<b>\na,high,1\n").minute();

            assertThat(visitor.get("/coverage?q=state%3Dalerting").body()).contains("main.queues");
            assertThat(visitor.get("/table?source=db&name=main.queues").body())
                    .contains("1 open alert", "data-chart", "Schema changes", "depth is VARCHAR", "&lt;b&gt;")
                    .doesNotContain("<b> (");
            assertThat(visitor.get("/table?source=db&name=main.other").status()).isEqualTo(404);
            assertThat(site.api("GET", "/coverage", "")
                            .json()
                            .get(0)
                            .get("state")
                            .asText())
                    .isEqualTo("alerting");
        }
    }
}
