package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
    private Cli cli;

    @BeforeEach
    void twoSources(@TempDir Path home) {
        cli = new Cli(home)
                .file("belfry.yaml", """
                        sources:
                          eu: {type: duckdb, init: eu.sql}
                          us: {type: duckdb, init: us.sql, tables: {export: export.csv, nothing: nothing.csv}}
                        destinations:
                          chat: {type: log}
                        """)
                .file("eu.sql", """
                        create table runs as select 'load' job, timestamptz '2024-03-01 09:00:00+00' finished, null::text note;
                        create table many as select range n from range(10001);
                        create table ticks as select 'a' job, t from generate_series(
                          timestamptz '2024-02-28 00:00:00+00', timestamptz '2024-02-29 12:00:00+00', interval '5 minutes') g(t);
                        """)
                .file("us.sql", """
                        create table runs as select 'sync' job, t finished, 'x' note from generate_series(
                          timestamptz '2024-02-29 11:00:00+00', timestamptz '2024-03-01 12:00:00+00', interval '12 hours') g(t);
                        """)
                .file("nothing.csv", "WAREHOUSE_NAME,ROLE_NAME,USER_NAME,START_TIME,END_TIME\n")
                .file("export.csv", """
                        \uFEFFWAREHOUSE_NAME,ROLE_NAME,USER_NAME,START_TIME,END_TIME\r
                        WH,ETL,ANA,2024-02-28 16:00:00.000 -0800,2024-02-29 09:59:30.000 -0800\r
                        ,ETL,BO,2024-02-29 01:00:00.000 -0800,2024-02-29 01:00:01.000 -0800\r
                        WH,ETL,TODAY,2024-03-01 01:00:00.000 -0800,2024-03-01 01:00:01.000 -0800\r
                        """);
    }

    @Test
    void theRowsOfSeveralSourcesAreOneTable() {
        Cli.Ran ran = report("which: {source: '*', table: runs, time: finished}");

        assertThat(ran.out()).isEqualTo("""
                daily: 3 rows
                Period: 2024-02-29 12:00 UTC to 2024-03-01 12:00 UTC

                Rows
                SOURCE  JOB   FINISHED              NOTE
                eu      load  2024-03-01T09:00:00Z  NULL
                us      sync  2024-03-01T11:00:00Z  x
                us      sync  2024-02-29T23:00:00Z  x
                """);
    }

    @Test
    void anEmptyReportSaysSo() {
        assertThat(report("which: {source: eu, table: runs, where: job = 'other'}")
                        .out())
                .isEqualTo("daily: no rows\n");
    }

    @Test
    void aReportThatIsCutShortSaysSo() {
        assertThat(report("which: {source: eu, table: many, by: n}, show: n").out())
                .startsWith("daily: more than 10,000 rows\nCut short: Rows: only the first 10,000 rows\n")
                .endsWith("9999\n");
    }

    @Test
    void aFailingSourceIsNamedAndItsErrorStaysOutOfTheMessage() {
        Cli.Ran ran = report("which: {source: '*', table: many, where: n < 2}");

        assertThat(ran.exit()).isEqualTo(Exit.FAILED);
        assertThat(ran.out())
                .startsWith("daily: incomplete; 2 rows\nCould not be read: us;")
                .doesNotContain("many");
        assertThat(ran.err()).contains("us: ", "many");
    }

    @Test
    void anSloReportCoversTheDaysThatHaveEnded() {
        cli.file("rules/slo.yaml", """
                monitors:
                  - {name: fresh, which: {source: eu, table: ticks, time: t, by: job}, who: chat,
                     what: {slo: {freshness: 10m, objective: 95%}}}
                """);

        assertThat(report("slo: fresh").out())
                .startsWith("daily: 1 of 1 pipeline missed the objective\n")
                .containsPattern("job=a +2024-02-29 +1440 +730 +50.6% +0 +-638 +no\n$");
    }

    @Test
    void aCostReportReadsYesterdayFromAnExport() {
        assertThat(report("cost: {source: us, table: export, by: user}").out())
                .startsWith("daily: 1 of 1 group above a relative cost of 0.5\n")
                .containsPattern("ANA +0.750 +0.750 +1 +0.0 +18.2\n")
                .containsPattern("WH +18.2 +1\n");
        assertThat(report("cost: {source: us, table: nothing}").out()).startsWith("daily: no query used a warehouse\n");
    }

    @Test
    void costAsksForWhatItCannotGuess() {
        assertThat(cli.run("cost", "--from", "2024-02-29", "--to", "2024-03-01").err())
                .contains("--source: eu, us");
        assertThat(cli.run("cost", "--source", "us", "--from", "2024-02-29", "--to", "2024-03-01")
                        .err())
                .contains("name the table");
        assertThat(cli.run("cost", "--source", "us", "--from", "2024-03-01", "--to", "2024-03-01")
                        .exit())
                .isEqualTo(Exit.BAD_USAGE);
    }

    private Cli.Ran report(String content) {
        return cli.file(
                        "rules/daily.yaml",
                        "reports: [{name: daily, cron: 0 8 * * *, window: 1d, who: chat, " + content + "}]")
                .run("report", "daily");
    }
}
