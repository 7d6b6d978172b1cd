package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SloCommandTest {
    private final Cli cli;

    SloCommandTest(@TempDir Path home) {
        cli = new Cli(home).file("belfry.yaml", """
                        sources: {logs: {type: duckdb, tables: {runs: runs.csv}}}
                        destinations: {oncall: {type: log}}
                        """).file("runs.csv", """
                        job,ts
                        load,2024-03-01 01:10:00
                        load,2024-03-01 01:15:00
                        load,2024-03-01 01:25:00
                        load,2024-03-01 02:10:00
                        """).file("rules/rules.yaml", """
                        defaults: {who: oncall, which: {table: runs, time: ts}}
                        monitors:
                          - {name: fresh, which: {by: job}, what: {slo: {freshness: 15m, objective: 95%}}}
                          - {name: broken, which: {by: gone}, what: {slo: {freshness: 15m, objective: 95%}}}
                          - {name: late, what: {freshness: 15m}}
                        """);
    }

    @Test
    void printsJsonOrCsv() {
        assertThat(slo("fresh", "--json").json()).hasToString("""
                [{"source":"logs","key":{"job":"load"},"day":"2024-03-01","minutes":61,"good_minutes":31,\
                "late_runs":1,"met":false,"budget_left":42}]""");
        assertThat(slo("fresh", "--csv").out().lines())
                .containsExactly(
                        "source,key,day,minutes,good_minutes,late_runs,met,budget_left",
                        "logs,job=load,2024-03-01,61,31,1,false,42");
    }

    @Test
    void theTableEndsWithDaysMissedAndBudgetLeft() {
        Cli.Ran ran = slo("fresh");
        assertThat(ran.exit()).isEqualTo(Exit.FINE);
        assertThat(ran.out()).isEqualTo("""
                SOURCE  KEY       DAY         MINUTES  GOOD  FRESH  LATE RUNS  BUDGET LEFT  MET
                logs    job=load  2024-03-01       61    31  50.8%          1           42  no

                SOURCE  KEY       DAYS  DAYS MISSED  FRESH  LATE RUNS  BUDGET LEFT
                logs    job=load     1            1  50.8%          1           42
                """);
    }

    @Test
    void coversTheLastSevenDaysUnlessToldOtherwise() {
        assertThat(cli.run("slo", "fresh", "--at", "2024-03-20T12:00Z", "--json")
                        .json()
                        .findValuesAsText("day"))
                .hasSize(7)
                .startsWith("2024-03-14");
    }

    @Test
    void saysWhatIsWrong() {
        assertThat(slo("late").err()).contains("has no \"slo\"");
        assertThat(slo("broken").exit()).isEqualTo(Exit.FAILED);
        assertThat(cli.run("slo", "fresh", "--from", "2024-03-02", "--to", "2024-03-01")
                        .exit())
                .isEqualTo(Exit.BAD_USAGE);
    }

    private Cli.Ran slo(String... more) {
        Stream<String> usual =
                Stream.of("slo", "--from", "2024-02-01", "--to", "2024-03-31", "--at", "2024-03-01T02:10:00Z");
        return cli.run(Stream.concat(usual, Stream.of(more)).toArray(String[]::new));
    }
}
