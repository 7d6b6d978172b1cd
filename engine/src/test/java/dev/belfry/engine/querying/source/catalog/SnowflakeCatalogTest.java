package dev.belfry.engine.querying.source.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.rules.model.TableGlobs;
import java.sql.SQLException;
import java.util.List;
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
