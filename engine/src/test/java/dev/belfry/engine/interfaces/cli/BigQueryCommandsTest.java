package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.querying.source.TestBigQuery;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands, through Google's client, on a table that requires a partition filter. */
class BigQueryCommandsTest {
    private static final Path EXAMPLE = Path.of("../examples/bigquery");

    @TempDir
    Path home;

    private TestBigQuery server;
    private Cli cli;

    @BeforeEach
    void start() throws Exception {
        server = new TestBigQuery(home);
        server.load("""
                CREATE SCHEMA intake;
                CREATE TABLE intake.vendor_rows AS
                  SELECT vendor, DATE '2024-02-29' - CAST(d AS INTEGER) AS file_date,
                    TIMESTAMPTZ '2024-02-29 06:00:00+00' - d * INTERVAL 1 DAY AS loaded_at
                  FROM range(40) days(d), (VALUES ('claims'), ('pharmacy')) vendors(vendor), range(50) lines(n)
                  WHERE d > 0 OR (vendor = 'pharmacy' AND n = 0)""");
        server.partitioned.put("vendor_rows", "file_date");
        cli = new Cli(home)
                .file(
                        "belfry.yaml",
                        Files.readString(EXAMPLE.resolve("belfry.yaml"))
                                .replace("project: acme-data", "project: acme\n    endpoint: " + server.endpoint()))
                .file("rules/vendors.yaml", Files.readString(EXAMPLE.resolve("rules/vendors.yaml")))
                .variable("BIGQUERY_KEY_FILE", home.resolve("key.json").toString());
    }

    @AfterEach
    void stop() throws SQLException {
        server.close();
    }

    @Test
    void theExamplePassesItsTestsWithoutAnAccount() {
        Cli.Ran ran = new Cli(EXAMPLE).run("test");
        assertThat(ran.exit()).as(ran.out() + ran.err()).isEqualTo(Exit.FINE);
    }

    @Test
    void theExampleGradesEachVendorsFile() {
        Cli.Ran ran = cli.run("eval", "--json");
        assertThat(ran.json())
                .as(ran.out())
                .map(result -> result.at("/key/vendor").asText() + " "
                        + result.path("grade").asText())
                .containsExactlyInAnyOrder("claims MISSING", "pharmacy FLAG");
    }

    @Test
    void everyCriterionHasItsPartitionFilter() {
        server.partitioned.put("vendor_rows", "loaded_at");
        cli.file("rules/vendors.yaml", """
                defaults:
                  which: {table: intake.vendor_rows, time: loaded_at, by: [vendor]}
                  who: data-engineers
                  show: [file_date]
                monitors:
                  - {name: freshness, what: {freshness: 1h}}
                  - {name: measure, what: {measure: count(*) / count(file_date), window: 2d, above: 0}}
                  - {name: absent, which: {expect: [labs]}, what: {measure: approx_count_distinct(file_date), window: 2d, below: 1}}
                  - {name: latest, what: {sql: vendor = 'claims', window: 3d, latest: true}}
                  - {name: java, what: {java: row.isNull("vendor"), window: 3d}}
                  - {name: anomaly, what: {measure: count(*), per: 1d, anomaly: both}}
                  - {name: slo, what: {slo: {freshness: 15m, objective: 95%}}}
                  - {name: deadline, what: {deadline: "07:00"}}
                  - {name: schema, which: {by: []}, show: [], what: {schema: {vendor: STRING, file_date: DATE, loaded_at: TIMESTAMP}}}
                """);
        Cli.Ran ran = cli.run("check", "--connect");
        assertThat(ran.exit()).as(ran.out() + ran.err()).isEqualTo(Exit.FINE);
        assertThat(cli.run("eval", "schema").exit()).isEqualTo(Exit.FINE);
    }

    @Test
    void planPricesDryRunsAndNamesAStatementThatWouldBeRefused() {
        Cli.Ran ran = cli.run("plan", "--connect");
        assertThat(ran.exit()).as(ran.err()).isEqualTo(Exit.FINE);
        assertThat(ran.out()).contains("BigQuery bills 1 GB ($0.01 on demand) a day", "1 GB each time: vendor-file");
        assertThat(cli.run("plan", "--connect", "--json")
                        .json()
                        .at("/0/billed/bytes_per_day")
                        .asLong())
                .isEqualTo(1L << 30);

        cli.file("rules/late.yaml", """
                monitors: [{name: late, which: {table: intake.vendor_rows, time: file_date}, what: {freshness: 2d}, who: data-engineers}]""");
        assertThat(cli.run("plan", "--connect", "late").out()).contains("now and then 1 GB, to look back: late");

        server.bytesPerStatement = 11L << 30;
        assertThat(cli.run("plan", "--connect").err()).contains("max_bytes_billed");
    }

    @Test
    void costSharesOutTheBilledBytes() throws SQLException {
        server.load("""
                ATTACH ':memory:' AS "region-eu";
                CREATE TABLE "region-eu".jobs AS SELECT *, 'QUERY' AS job_type, TIMESTAMPTZ '2024-02-29 23:00:00+00' AS creation_time,
                  {query_hashes: {normalized_literals: 'h1'}} AS query_info
                FROM (VALUES ('bi@acme.example', 3::BIGINT << 40, 'SELECT'), ('etl@acme.example', 1::BIGINT << 40, 'MERGE'),
                  ('etl@acme.example', 1::BIGINT << 40, 'SCRIPT'), ('etl@acme.example', NULL, NULL)) jobs(user_email, total_bytes_billed, statement_type)""");

        Cli.Ran ran = cli.run("cost");
        assertThat(ran.out())
                .as(ran.err())
                .containsPattern("bi@acme.example +0.750 +0.750 +1 +3 TB +18.75\n")
                .containsPattern("etl@acme.example +0.250 +0.250 +2 +1 TB +6.25\n")
                .doesNotContain("Uptime");
        assertThat(cli.run("cost", "--by", "query", "--json")
                        .json()
                        .at("/0/bytes_billed")
                        .asLong())
                .isEqualTo(4L << 40);
    }
}
