package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.TestNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What commands make of a monitor that has periods and no {@code time}. */
class SnapshotCommandsTest {
    private static final String RULES = """
            monitors:
              - name: depth
                which: {table: queues}
                what: {measure: sum(depth), per: 1d, anomaly: both}
                every: 1m
                who: [pager]
            """;

    @TempDir
    Path home;

    @Test
    void evalAndBacktestJudgeWhatTheRunningDaemonStored() {
        try (var node = new TestNode(home, RULES)) {
            for (int day = 3; day <= 14; day++) {
                node.depths(day == 13 ? "a,400" : "a,1000").at("2026-03-%02dT00:00:00Z".formatted(day));
            }
            Cli cli = new Cli(home);

            assertThat(cli.run("eval", "--at", "2026-03-13T09:00Z").out())
                    .contains("sum(depth) for 2026-03-12 is 400, unusually low");
            assertThat(cli.run("eval", "--at", "2026-03-20T09:00Z").out()).contains("the daemon stored no snapshot");
            assertThat(cli.run("backtest", "--from", "2026-03-12T00:00Z", "--to", "2026-03-16T00:00Z", "--json")
                            .json()
                            .findValuesAsText("opened"))
                    .containsExactly("2026-03-13T00:00:00Z");
        }
    }

    @Test
    void aRuleTestMakesItsOwnHistory() {
        new TestNode(home, RULES.replace("1m", "1h")).close();
        Cli.Ran ran = new Cli(home).file("rules/rules.test.yaml", """
                tests:
                  - name: pages when the total doubles
                    tables: {queues: [{depth: 1000}]}
                    timeline:
                      - {at: +9d12h, insert: {queues: [{depth: 1000}]}}
                    expect:
                      - {at: +9d, status: ok, value: 1000}
                      - {at: +10d, trigger: pager}
                """).run("test");

        assertThat(ran.out() + ran.err()).contains("1 passed");
    }

    @Test
    void beforeAnyDaemonHasRunEvalShowsTheMeasureAndLeavesNoState() {
        Cli cli = new Cli(home)
                .file("belfry.yaml", """
                        operators: [pager]
                        sources: {db: {type: duckdb, tables: {queues: queues.csv}}}
                        destinations: {pager: {type: log}}
                        """)
                .file("queues.csv", "depth\n7\n")
                .file("rules/rules.yaml", RULES);

        assertThat(cli.run("eval").out()).contains("no_data", " is 7; judging it takes 7d of history");
        assertThat(home.toFile().list()).containsExactlyInAnyOrder("belfry.yaml", "queues.csv", "rules");
    }
}
