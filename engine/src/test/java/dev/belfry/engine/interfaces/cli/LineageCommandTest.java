package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.querying.dbt.DbtProject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LineageCommandTest {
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
