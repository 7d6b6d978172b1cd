package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanCommandTest {
    private static final String DESTINATIONS = "destinations: {oncall: {type: log}}\n";

    @TempDir
    Path home;

    private Cli snowflake() {
        return new Cli(home).file("belfry.yaml", DESTINATIONS + """
                        sources:
                          prod: {type: snowflake, account: acme, user: BELFRY, url: "http://127.0.0.1:1", token: "${UNSET}"}
                        """).file("rules/a.yaml", """
                        defaults: {who: oncall}
                        monitors:
                          - {name: late, which: {table: runs, time: ts}, what: {freshness: 1h}, every: 1m}
                          - {name: slow, which: {table: runs, time: ts}, what: {measure: max(s), window: 1h, above: 9}, every: 1h}
                          - {name: few, which: {table: runs, time: ts}, what: {measure: count(*), window: 1h, below: 9}, every: 1h}
                          - {name: suspended, which: {query: show tasks}, what: {sql: state = 'suspended'}, every: 10s}
                        """);
    }

    @Test
    void theSecondGenerationCostsMore() {
        assertThat(snowflake().run("plan", "--generation", "2").out()).contains("24 h (32.4 credits) a day");
    }

    @Test
    void pricesAWarehouseWithoutConnectingAndNamesWhoKeepsItAwake() {
        Cli.Ran ran = snowflake().run("plan", "--size", "small");

        assertThat(ran.exit()).as(ran.err()).isEqualTo(Exit.FINE);
        assertThat(ran.out())
                .contains(
                        "-- prod, every 1h, 24 a day: slow, few\nSELECT ",
                        "-- prod, every 10s, 8,640 a day: suspended\nshow tasks;",
                        """
                -- prod: 10,152 statements a day
                -- The warehouse is awake for 24 h (48 credits) a day, if nothing else uses it.
                --   every 1m, alone 24 h (48 credits): late
                --   every 1h, alone 0.42 h (0.84 credits): few, slow
                -- With `every: 5m` for late, it would be 4.89 h (9.79 credits).
                """);
    }

    @Test
    void monitorsThatShareAForEachQueryCountItOnce() {
        Cli cli = snowflake().file("rules/b.yaml", """
                defaults: {who: oncall, every: 1h, for_each: {query: select tenant from tenants}}
                monitors:
                  - {name: one, which: {table: runs, time: ts, where: 't = ${tenant}'}, what: {freshness: 1h}}
                  - {name: other, which: {table: runs, time: ts, where: 't = ${tenant}'}, what: {freshness: 2h}}
                """);

        assertThat(cli.run("plan", "one", "other").out())
                .containsOnlyOnce("24 a day: one, other\nselect tenant from tenants;");
    }

    @Test
    void aShowWakesNoWarehouse() {
        JsonNode plan = snowflake().run("plan", "suspended", "--json").json().get(0);

        assertThat(plan.get("statements_per_day").asInt()).isEqualTo(8_640);
        assertThat(plan.at("/warehouse/per_day/credits").toString()).isEqualTo("0");
    }

    @Test
    void aPeriodIsReadWhenItCloses() {
        Cli cli = snowflake().file("rules/b.yaml", """
                monitors:
                  - {name: volume, which: {table: runs, time: ts}, what: {measure: count(*), per: 1d, baseline: 30d}, who: oncall}
                """);

        assertThat(cli.run("plan", "volume").out()).contains("-- prod, every 1d, 1 a day: volume");
    }

    @Test
    void anUnknownSizeIsBadUsage() {
        Cli.Ran ran = snowflake().run("plan", "--size", "huge");

        assertThat(ran.exit()).isEqualTo(Exit.BAD_USAGE);
        assertThat(ran.err()).contains("\"huge\" is not a warehouse size");
    }

    @Test
    void connectingExpandsForEachAndFindsAMissingTable() {
        Cli cli = new Cli(home)
                .file("belfry.yaml", DESTINATIONS + "sources: {db: {type: duckdb, init: setup.sql}}")
                .file("setup.sql", "create table a(ts date); create table b(ts date);")
                .file("rules/a.yaml", """
                        monitors:
                          - name: late
                            for_each: {query: "select unnest(['a', 'b', 'c']) as tenant"}
                            which: {table: "${tenant}", time: ts}
                            what: {freshness: 2d}
                            who: oncall
                        """);

        assertThat(cli.run("plan").err())
                .contains("late on db: its instances come from a query; count them with --connect");
        Cli.Ran ran = cli.run("plan", "--connect");
        assertThat(ran.out())
                .contains("\"ts\" >= DATE '2024-02-29'", "UNION ALL", "-- db: 192 statements a day")
                .doesNotContain("warehouse");
        assertThat(ran.err()).contains("late on db (tenant=c): ");
        assertThat(ran.exit()).isEqualTo(Exit.FAILED);
    }
}
