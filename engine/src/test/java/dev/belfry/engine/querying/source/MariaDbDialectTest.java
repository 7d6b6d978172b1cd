package dev.belfry.engine.querying.source;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static dev.belfry.engine.querying.source.TestSources.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.config.SourceConfig;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MariaDbDialectTest extends DialectContract {
    @TempDir
    static Path folder;

    private TestMariaDb server;

    @Override
    SourceConfig database(String setUp) throws Exception {
        server = new TestMariaDb(folder);
        server.execute(setUp);
        return server.source("db");
    }

    @AfterAll
    void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Override
    String instantType() {
        return "TIMESTAMP(6) NULL";
    }

    @Override
    String wallClockType() {
        return "DATETIME(6)";
    }

    @Override
    Column.Kind booleanKind() {
        return Column.Kind.DECIMAL;
    }

    @Override
    String slowQuery() {
        return "SELECT sleep(600)";
    }

    @Test
    void theSessionIsInUtcWhateverTheServersZone() {
        assertThat(lines(source, "SELECT unix_timestamp(ended) FROM runs WHERE id = 1"))
                .containsExactly("1710037800.123456");
    }

    @Test
    void aStaleConnectionIsReplacedUnnoticed() throws SQLException {
        String first = lines(source, "SELECT connection_id()").get(0);
        server.execute("KILL " + first);
        assertThat(lines(source, "SELECT connection_id()")).hasSize(1).doesNotContain(first);
    }

    @Test
    void aQueryCannotAdvanceASequence() {
        source.execute("CREATE SEQUENCE counter");
        assertFails(() -> lines(source, "SELECT nextval(counter)"), SourceException.Kind.STATEMENT, "READ ONLY");
    }

    @Test
    void doubleQuotesHoldAStringWhateverTheServersMode() {
        assertThat(lines(source, "SELECT \"id\\\"\" FROM runs WHERE id = 1")).containsExactly("id\"");
    }

    @Test
    void theServerHasATimeLimitOfItsOwn() {
        assertThat(lines(source, "SELECT @@max_statement_time")).containsExactly("65");
    }
}
