package dev.belfry.engine.querying.source.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.engine.querying.source.TestTrino;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = TestTrino.ADDRESS, matches = ".+")
class TrinoCatalogTest extends CatalogContract {
    private Source source;

    @BeforeAll
    void open() {
        source = TestSources.open(TestSources.writable(TestTrino.config("db", "iceberg", "")));
    }

    @AfterAll
    void close() {
        source.close();
    }

    @Override
    protected Source source() {
        return source;
    }

    @Override
    protected void execute(String sql) {
        source.execute(sql);
    }

    @Test
    @Override
    @Disabled("Trino keeps every name in lower case")
    void oddNamesWork() {}

    @Test
    void aCompactionIsNoWriteAndARollbackMovesTheToken() {
        List.of("CREATE SCHEMA kept", "CREATE TABLE kept.t AS SELECT 1 AS n", "INSERT INTO kept.t VALUES 2")
                .forEach(this::execute);
        List<TableId> table = List.of(TableId.of("kept", "t"));
        ChangeToken written = only("kept").token();
        String snapshot = catalog().tokens(table).get(table.get(0)).storage();

        execute("ALTER TABLE kept.t EXECUTE optimize");
        assertThat(only("kept").token().showsWriteSince(written)).isFalse();

        var compacted = catalog().tokens(table);
        execute("ALTER TABLE kept.t EXECUTE rollback_to_snapshot(" + snapshot + ")");
        assertThat(catalog().tokens(table)).isNotEqualTo(compacted);
    }

    @Test
    void anotherConnectorsTablesHaveColumnsButNoToken() {
        List.of("CREATE SCHEMA memory.plain", "CREATE TABLE memory.plain.\"it's\" (n INTEGER)")
                .forEach(this::execute);
        List<CatalogTable> tables = catalog().tables(TableGlobs.of(List.of("memory.plain.*"), List.of()));
        TableId id = new TableId("memory", "plain", "it's");

        assertThat(tables).containsExactly(CatalogTable.withoutRows(id));
        assertThat(catalog().columns(tables).get(id)).containsExactly(new CatalogColumn("n", "integer"));
        assertThat(catalog().tokens(List.of(id))).isEmpty();
    }
}
