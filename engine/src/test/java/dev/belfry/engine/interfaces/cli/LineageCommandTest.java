package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.querying.dbt.DbtProject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LineageCommandTest {
    private static final String LATE = """
            defaults: {what: {freshness: 1h}, who: team}
            monitors:
              - {name: raw-late, which: {table: raw_orders, time: ts}}
              - {name: orders-late, which: {table: orders, time: ts}}
            """;

    @TempDir
    Path home;

    private Cli with(String lineage) {
        DbtProject project = new DbtProject()
                .source("raw_orders", "")
                .model("cleaned", "config: {materialized: `ephemeral`}", "source.shop.app.raw_orders")
                .model("orders", "", "model.shop.cleaned")
                .model("daily", "", "model.shop.orders")
                .node(
                        "exposures",
                        "exposure",
                        "sales",
                        "label: `Sales`, url: `https://bi.example.com/1`",
                        "model.shop.daily");
        return new Cli(home)
                .file("belfry.yaml", """
                        sources: {db: {type: duckdb, init: setup.sql, lineage: {%s}}}
                        destinations: {team: {type: log}}
                        """.formatted(lineage))
                .file("manifest.json", project.json())
                .file("setup.sql", """
                        create table orders (id int); create view recent as select * from orders;
                        create table edges as from (values ('MAIN.RAW_ORDERS', 'main.app export'), ('main.first', null))
                          t(downstream, upstream)""");
    }

    @Test
    void joinsTheManifestTheCatalogAndAQuery() {
        assertThat(with("dbt: manifest.json, catalog: true, query: select * from edges")
                        .run("lineage", "ORDERS")
                        .out())
                .isEqualTo("""
                        RELATION    STEPS  NAME             THROUGH          URL
                        upstream        1  main.raw_orders
                        upstream        2  main.app export  main.raw_orders
                        downstream      1  main.daily
                        downstream      1  main.recent
                        dashboard       2  Sales            main.daily       https://bi.example.com/1
                        """);
    }

    @Test
    void ruleTestsFoldByTheManifestOrByTheirOwnEdges() {
        Cli.Ran ran = with("dbt: manifest.json")
                .file("rules/late.yaml", LATE)
                .file("rules/late.test.yaml", """
                        tables: {raw_orders: [{ts: -50m}], orders: [{ts: -50m}]}
                        tests:
                          - name: by the manifest
                            expect: [{at: +15m, trigger: team, monitor: raw-late, says: 1 table downstream}]
                          - name: by its own
                            lineage: {raw_orders: [orders]}
                            expect: [{at: +15m, trigger: team, monitor: orders-late}]
                        """)
                .run("test");
        assertThat(ran.exit()).as(ran.out()).isEqualTo(Exit.FINE);
    }

    @Test
    void aBacktestOfOneMonitorReplaysThoseUpstream() {
        Cli cli = with("dbt: manifest.json").file("rules/late.yaml", LATE).file("setup.sql", """
                create table raw_orders as select timestamp '2024-03-01 09:00' as ts;
                create table orders as select timestamp '2024-03-01 09:20' as ts""");
        assertThat(cli.run("backtest", "orders-late", "--from", "2024-03-01 09:30")
                        .out())
                .contains("folded into raw-late on main.raw_orders", "0 pages");
    }

    @Test
    void evalAndRuleTestsExplain() {
        Cli cli = with("").file("setup.sql", "create table t as from (values ('eu', 9), ('us', 1)) v(region, n)")
                .file(
                        "rules/r.yaml",
                        "monitors: [{name: m, which: {table: t}, what: {measure: sum(n), above: 5}, explain: region, who: team}]")
                .file("rules/r.test.yaml", """
                        tests:
                          - name: explains
                            tables: {t: [{region: eu, n: 2}, {region: us, n: 6}]}
                            expect: [{at: +0m, trigger: team, says: 75% of it is region=us}]
                        """);
        assertThat(cli.run("eval").out()).contains("sum(n) is 10, above 5; 90% of it is region=eu");
        Cli.Ran tested = cli.run("test");
        assertThat(tested.exit()).as(tested.out()).isEqualTo(Exit.FINE);

        Cli.Ran slip = cli.file(
                        "rules/r.yaml",
                        "monitors: [{name: m, which: {table: t}, what: {measure: sum(n), above: 50}, explain: regoin, who: team}]")
                .run("check", "--connect");
        assertThat(slip.out() + slip.err()).contains("regoin");
    }

    @Test
    void saysWhyItCannotAnswer() {
        Cli.Ran slip = with("dbt: manifest.json").run("lineage", "main.ordres");
        assertThat(slip.exit()).isEqualTo(Exit.BAD_USAGE);
        assertThat(slip.err()).contains("main.orders");
        assertThat(with("").run("lineage", "orders").err()).contains("db has no \"lineage\"");
        assertThat(with("dbt: gone.json").run("lineage", "orders").err()).contains("there is no", "gone.json");
        assertThat(with("query: select 1").run("lineage", "orders").err()).contains("upstream and downstream");
        assertThat(with("query: drop table edges").run("check").exit()).isEqualTo(Exit.BAD_USAGE);
    }
}
