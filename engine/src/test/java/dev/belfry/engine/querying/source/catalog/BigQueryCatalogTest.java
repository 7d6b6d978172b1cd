package dev.belfry.engine.querying.source.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestBigQuery;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.rules.model.TableId;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BigQueryCatalogTest extends CatalogContract {
    private TestBigQuery server;
    private Source source;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        server = new TestBigQuery(folder);
        source = TestSources.open(TestSources.writable(server.config("db")));
    }

    @AfterAll
    void stop() throws SQLException {
        source.close();
        server.close();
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
    void streamedRowsCountButGiveNoTokenAndNothingIsBilled() throws SQLException {
        server.load("CREATE SCHEMA streams; CREATE TABLE streams.clicks AS SELECT 1 AS n");
        List<TableId> clicks = List.of(TableId.of("streams", "clicks"));
        int jobs = server.jobs.size();
        CatalogTable before = only("streams");
        assertThat(catalog().tokens(clicks)).hasSize(1);

        server.streamedTo.add("clicks");
        assertThat(only("streams").rows()).isEqualTo(11);
        assertThat(only("streams").token().showsWriteSince(before.token())).isTrue();
        assertThat(catalog().tokens(clicks)).isEmpty();
        assertThat(server.jobs).hasSize(jobs);
    }

    @Test
    void aForbiddenTableIsListedAsUnreadable() throws SQLException {
        server.load("CREATE SCHEMA hr; CREATE TABLE hr.salaries (n INTEGER)");
        server.forbidden.add("salaries");
        assertThat(only("hr").readable()).isFalse();
    }
}
