package dev.belfry.engine.querying.source.catalog;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestMariaDb;
import dev.belfry.engine.querying.source.TestSources;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class MariaDbCatalogTest extends CatalogContract {
    private TestMariaDb server;
    private Source source;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        server = new TestMariaDb(folder);
        source = TestSources.open(server.source("db"));
    }

    @Override
    protected Source source() {
        return source;
    }

    @Override
    protected void execute(String sql) throws Exception {
        server.execute(sql);
    }

    @AfterAll
    void stop() {
        if (server != null) {
            source.close();
            server.close();
        }
    }
}
