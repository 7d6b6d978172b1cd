package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TeamCommandsTest {
    private Cli cli;

    @BeforeEach
    void files(@TempDir Path home) {
        cli = new Cli(home)
                .file("belfry.yaml", """
                        sources:
                          db: {type: duckdb, tables: {queues: queues.csv, monitors: monitors.csv}}
                        destinations: {pager: {type: log}}
                        rule_tables:
                          own: {source: db, query: select * from monitors}
                        """)
                .file("queues.csv", "name,depth\norders,50\n")
                .file(
                        "rules/r.yaml",
                        "monitors: [{name: child, which: {table: queues}, what: {sql: depth < 0}, who: pager, depends_on: deep}]")
                .file("monitors.csv", """
                        NAME,WHICH,WHAT,WHO,CRON
                        deep,"{""table"": ""queues""}","{""measure"": ""max(depth)"", ""above"": 10}",pager,*/5 * * * *
                        typo,{table: queues},{sql: depth > 1},pagr,
                        no-column,{table: queues},{sql: dept > 1},pager,
                        twice,{table: queues},{sql: depth > 1},pager,
                        twice,{table: queues},{sql: depth > 2},pager,
                        ,{table: queues},{sql: depth > 1},pager,
                        stowaway,{table: queues},{sql: depth > 1},"pager
                          - {name: second, which: {table: queues}, what: {sql: depth > 1}, who: pager}",
                        """);
    }

    @Test
    void checkConnectNamesEachBadRow() {
        Cli.Ran ran = cli.run("check", "--connect");

        assertThat(ran.exit()).isNotEqualTo(Exit.FINE);
        assertThat(ran.out()
                        .lines()
                        .map(line -> line.substring(0, line.indexOf(':')))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(Stream.of("typo", "no-column", "twice", "(no name)", "stowaway")
                        .map(row -> "rule table own, row " + row)
                        .toList());
        assertThat(ran.out()).contains("row typo: unknown destination \"pagr\"");
    }

    @Test
    void checkWarnsOfAFolderThatIsNearlyATeams() {
        cli.file("belfry.yaml", """
                sources: {db: {type: duckdb, tables: {queues: queues.csv}}}
                destinations: {pager: {type: log}}
                teams: {ads: {sources: [db], destinations: [pager]}}
                """)
                .file("rules/r.yaml", "monitors: []")
                .file("rules/shared/r.yaml", "monitors: []")
                .file("rules/Ads/r.yaml", "monitors: []");

        assertThat(cli.run("check").out()).containsOnlyOnce("operator's rights").contains("Ads/r.yaml:1:1: warning");
    }

    @Test
    void planDividesAMergedStatementAmongTheTeamsInIt() {
        String rule =
                "  - {name: %s, which: {table: queues, by: [name]}, what: {measure: max(depth), above: 1}, every: 1m, who: pager}\n";
        cli.file("belfry.yaml", """
                sources: {db: {type: duckdb, tables: {queues: queues.csv}}}
                destinations: {pager: {type: log}}
                teams:
                  ads: {sources: [db], destinations: [pager], budget: 15m}
                  hr: {sources: [db], destinations: [pager], budget: 15m}
                """)
                .file("rules/r.yaml", "monitors: []")
                .file(
                        "rules/ads/r.yaml",
                        "monitors:\n" + rule.formatted("a") + rule.formatted("b") + rule.formatted("c"))
                .file("rules/hr/r.yaml", "monitors:\n" + rule.formatted("d"));

        assertThat(cli.run("plan").out())
                .contains(
                        "-- Team ads: 1,080 statements and 18m of statement time a day, over its budget of 15m.",
                        "-- Team hr: 360 statements and 6m of statement time a day, within its budget of 15m.");
        assertThat(cli.run("plan", "--json", "--statement-time", "2s")
                        .json()
                        .at("/0/teams/1/seconds_per_day")
                        .asInt())
                .isEqualTo(720);
    }

    @Test
    void checkAloneReadsNoTableAndEvalSeesTheGoodRows() {
        Cli.Ran checked = cli.run("check");
        Cli.Ran evaluated = cli.run("eval", "deep");

        assertThat(checked.exit()).isEqualTo(Exit.FINE);
        assertThat(checked.out()).contains("warning", "unless it is in a rule table");
        assertThat(evaluated.out()).contains("deep", "50");
        assertThat(evaluated.err()).contains("row typo");
    }
}
