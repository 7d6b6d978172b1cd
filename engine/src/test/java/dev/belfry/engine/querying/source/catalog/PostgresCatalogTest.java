package dev.belfry.engine.querying.source.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestPostgres;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Syntax;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class PostgresCatalogTest extends CatalogContract {
    private final String url = TestPostgres.newDatabase();
    private final Source source = open(url);

    @Override
    protected Source source() {
        return source;
    }

    @Override
    protected void execute(String sql) {
        TestPostgres.execute(url, sql);
    }

    @AfterAll
    void close() {
        source.close();
    }

    @Test
    void partitionsCountTowardsTheirParent() {
        execute("""
                create schema parted; create table parted.t (n int) partition by range (n);
                create table parted.low partition of parted.t for values from (0) to (10);
                create table public.high partition of parted.t for values from (10) to (99);
                insert into parted.t select generate_series(0, 29)""");
        await().until(() -> only("parted").rows() == 30);
        var tokens = catalog().tokens(List.of(only("parted").id()));
        ChangeToken before = only("parted").token();

        execute("drop table parted.low");

        assertThat(catalog().tokens(List.of(only("parted").id()))).hasSize(1).isNotEqualTo(tokens);
        assertThat(only("parted").rows()).isEqualTo(20);
        assertThat(only("parted").token().showsWriteSince(before)).isFalse();
    }

    @Test
    void rowsThatOneSessionLoadsAndAnalyzesCountOnce() {
        execute(
                "create schema twice; begin; create table twice.t as select generate_series(1, 500) n; commit; analyze twice.t");
        await().until(() -> only("twice").token().writes() == 500);

        assertThat(only("twice").rows()).isEqualTo(500);
    }

    @Test
    void aResetMovesTheTokenAndShowsNoWrite() {
        execute("create schema reset; create table reset.t as select generate_series(1, 500) n");
        await().until(() -> only("reset").token().writes() == 500);
        execute("analyze reset.t");
        CatalogTable before = only("reset");

        execute("select pg_stat_reset()");

        await().until(() -> only("reset").token().writes() == 0);
        assertThat(only("reset").token().epoch()).isNotEqualTo(before.token().epoch());
        assertThat(only("reset").token().showsWriteSince(before.token())).isFalse();
        assertThat(only("reset").rows()).isEqualTo(500);
    }

    @Test
    void aTableWithoutAGrantIsListedAsUnreadable() {
        execute("""
                create role catalog_reader login; create schema shared; grant usage on schema shared to catalog_reader;
                create table shared.open (n int); create table shared.closed (n int); create schema hidden;
                create table hidden.t (n int); grant select on shared.open to catalog_reader""");
        try (Source reader = open(url.replace("user=postgres", "user=catalog_reader"))) {
            Catalog catalog = Catalogs.of(reader).orElseThrow();
            assertThat(catalog.tables(TableGlobs.of(List.of("shared.*"), List.of())))
                    .extracting(table -> table.id().name() + " " + table.readable())
                    .containsExactlyInAnyOrder("open true", "closed false");
        }
    }

    @Test
    void aTableWithRowSecurityHasNoToken() {
        execute(
                "create table secured (n int); alter table secured enable row level security; create table plain (n int)");
        assertThat(catalog().tokens(List.of(TableId.of("secured"), TableId.of("plain"))))
                .containsOnlyKeys(TableId.of("plain"));
    }

    private static Source open(String url) {
        return TestSources.open(TestSources.source("db", Syntax.POSTGRES, TestSources.jdbc(url)));
    }
}
