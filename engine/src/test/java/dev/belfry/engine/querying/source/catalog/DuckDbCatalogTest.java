package dev.belfry.engine.querying.source.catalog;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestSources;
import org.junit.jupiter.api.AfterAll;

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
}
