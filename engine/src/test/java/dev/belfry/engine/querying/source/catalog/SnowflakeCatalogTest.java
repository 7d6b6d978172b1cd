package dev.belfry.engine.querying.source.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SnowflakeCatalogTest extends CatalogContract {
    private final SimulatedSnowflake account = new SimulatedSnowflake();
    private final Source source = TestSources.open(account.config("db"));

    SnowflakeCatalogTest() throws SQLException {}

    @Override
    protected Source source() {
        return source;
    }

    @Override
    protected void execute(String sql) throws SQLException {
        account.execute(sql);
    }

    @AfterEach
    void nothingNeededAWarehouse() {
        assertThat(account.takeWarehouseStatements()).isEmpty();
    }

    @AfterAll
    void close() throws SQLException {
        source.close();
        account.close();
    }

    @Test
    void theDmlHistoryGivesEachHoursRowsAtItsEnd() throws SQLException {
        execute("""
                ATTACH ':memory:' AS snowflake; CREATE SCHEMA snowflake.account_usage;
                CREATE TABLE snowflake.account_usage.table_dml_history AS
                SELECT 'OPS' AS database_name, schema_name, 'T' AS table_name, TIMESTAMPTZ '2026-03-01 02:00:00Z' AS start_time,
                  TIMESTAMPTZ '2026-03-01 03:00:00Z' AS end_time, 70 AS rows_added, 20 AS rows_removed
                FROM unnest(['RAW', 'OTHER']) schemas(schema_name)""");
        TableId table = TableId.of("RAW", "T");

        assertThat(catalog().loads(List.of(table), Instant.parse("2026-02-01T00:00:00Z")))
                .isEqualTo(Map.of(table, List.of(new Load(Instant.parse("2026-03-01T02:59:59Z"), 70, 20))));
        assertThat(account.takeWarehouseStatements()).hasSize(1);
    }

    @Test
    void aForbiddenTableIsFoundOnceAndSpoilsNoOther() throws SQLException {
        execute(
                "CREATE SCHEMA MIXED; CREATE TABLE MIXED.A (N INT); CREATE TABLE MIXED.B (N INT); CREATE TABLE MIXED.C (N INT)");
        account.forbid("MIXED.B");
        Catalog catalog = catalog();
        TableGlobs globs = TableGlobs.of(List.of("ops.mixed.*"), List.of());
        assertThat(catalog.tables(globs))
                .extracting(table -> table.id() + " " + table.readable())
                .containsExactlyInAnyOrder("MIXED.A true", "MIXED.B false", "MIXED.C true");

        int before = account.statements();
        catalog.tables(globs);

        assertThat(account.statements() - before).isEqualTo(3);
    }
}
