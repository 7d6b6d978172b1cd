package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.Views;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DbtPacksTest {
    private TestNode node;

    @BeforeEach
    void start(@TempDir Path home) {
        node = new TestNode(home, "monitors: []");
        node.write("belfry.yaml", """
                        sources: {dbt: {type: duckdb, tables: {dbt_results: {path: run_results.json, format: dbt}}}}
                        destinations: {failed: {type: log}, skipped: {type: log}, slow: {type: log}}
                        """)
                .write("rules/rules.yaml", """
                        monitors:
                          - {name: failed, use: dbt/failed, who: failed}
                          - {name: skipped, use: dbt/skipped, who: skipped}
                          - {name: slow, use: dbt/slow, with: {max_seconds: 60}, who: slow}
                        """)
                .write("run_results.json", results("build"))
                .restart();
    }

    @AfterEach
    void stop() {
        node.close();
    }

    /** Each result is {@code node status seconds}. */
    private String results(String command, String... results) {
        return """
                {"metadata": {"generated_at": "%s"},
                 "results": [%s],
                 "args": {"which": "%s"}}""".formatted(
                        node.world().now.plusSeconds(5),
                        Stream.of(results)
                                .map(result ->
                                        "{\"unique_id\": \"%s\", \"status\": \"%s\", \"execution_time\": %s, \"timing\": []}"
                                                .formatted((Object[]) result.split(" ", 3)))
                                .collect(Collectors.joining(",")),
                        command);
    }

    private List<String> after(String file) {
        return node.write("run_results.json", file).minute();
    }

    @Test
    void aFailureStaysOpenUntilThatNodeItselfPasses() {
        assertThat(after(results("run", "a error 1", "b skipped 0", "c success 60.5", "d success 2")))
                .containsExactlyInAnyOrder("trigger failed a", "trigger skipped b", "trigger slow c");
        assertThat(after(results("test", "t pass 1"))).isEmpty();
        assertThat(after(results("generate", "a success 0", "b success 0"))).isEmpty();
        node.restart();
        assertThat(after(results("run", "a skipped 0"))).containsExactly("update skipped a");
        assertThat(after(results("build", "a success 1", "b success 1", "c success 59")))
                .containsExactlyInAnyOrder("resolve failed a", "resolve skipped b,a", "resolve slow c");
    }

    @Test
    void resultsThatTheNextCommandOverwritesASecondLaterAreJudged() {
        node.minute();
        node.write("run_results.json", results("run", "a error 1"));
        node.world().now = node.world().now.plusSeconds(1);
        node.engine().tick();
        node.write("run_results.json", results("test", "t pass 1"));

        assertThat(node.at("2026-03-02T10:02:00Z")).containsExactly("trigger failed a");
    }

    @Test
    void aHalfWrittenFileWaitsAndALargeOneIsRead() {
        String large = results("build", "a fail 1").replace("[]", "\"" + "x".repeat(3_000_000) + "\"");
        assertThat(after(large.substring(0, 150))).isEmpty();
        assertThat(after(large)).containsExactly("trigger failed a");
    }

    @Test
    void readsSourceFreshnessAndRefusesOtherFiles() {
        assertThat(after("""
                        {"metadata": {"generated_at": "2026-03-02T10:00:30.123456Z"}, "elapsed_time": 1,
                         "results": [{"unique_id": "s", "status": "runtime error", "error": "no table"},
                                     {"unique_id": "t", "status": "warn", "criteria": {"filter": null}}]}""")).containsExactly("trigger failed s");
        after("{\"metadata\": {}, \"nodes\": {}}");
        node.minute();
        assertThat(Views.of(node.engine(), Caller.OPERATOR)
                        .why(Selector.of("failed"), 1)
                        .findings()
                        .toString())
                .contains("neither dbt's run_results.json nor its sources.json");
    }
}
