package dev.belfry.engine.querying.source.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.sql.Syntax;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbCatalogTest extends CatalogContract {
    private final Source source = TestSources.open(TestSources.writable(TestSources.duckdbConfig("db", "")));

    @Override
    protected Source source() {
        return source;
    }

    @Override
    protected void execute(String sql) {
        source.execute(sql);
    }

    @AfterAll
    void close() {
        source.close();
    }

    @Test
    void anUpdateInPlaceIsAWrite() {
        execute("CREATE SCHEMA updated; CREATE TABLE updated.t AS SELECT range AS t, [range] AS list FROM range(9)");
        ChangeToken before = only("updated").token();
        assertThat(only("updated").token().showsWriteSince(before)).isFalse();

        execute("UPDATE updated.t SET list = [0] WHERE t = 5");

        assertThat(only("updated").token().showsWriteSince(before)).isTrue();
    }

    @Test
    void aConfiguredFileIsATableWhoseRewriteIsAWrite(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("orders.csv"), "id\n1\n2\n");
        var files = new SourceConfig.DuckDb(
                Map.of("raw.orders", SourceConfig.FileTable.of(file.toString())), null, Map.of());
        try (Sources logs =
                new Sources(TestSources.config(folder, Set.of(), TestSources.source("files", Syntax.DUCKDB, files)))) {
            Catalog catalog = Catalogs.require(logs, "files");
            List<CatalogTable> before = catalog.tables(TableGlobs.ALL);
            assertThat(before)
                    .extracting(table -> table.id() + " " + table.rows())
                    .containsExactly("raw.orders 2");

            Files.writeString(file, "id\n10\n20\n");

            assertThat(catalog.tables(TableGlobs.ALL)
                            .get(0)
                            .token()
                            .showsWriteSince(before.get(0).token()))
                    .isTrue();
        }
    }
}
