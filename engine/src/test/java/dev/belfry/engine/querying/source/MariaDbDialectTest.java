package dev.belfry.engine.querying.source;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static dev.belfry.engine.querying.source.TestSources.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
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
    void aRareFailureIsNotARateOfZero() {
        assertThat(lines(source, "SELECT 1 / 40000")).containsExactly("0.000025");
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
        assumeFalse(TestMariaDb.isMySql(), "MySQL has no sequences");
        source.execute("CREATE SEQUENCE counter");
        assertFails(() -> lines(source, "SELECT nextval(counter)"), SourceException.Kind.STATEMENT, "READ ONLY");
    }

    @Test
    void doubleQuotesHoldAStringWhateverTheServersMode() {
        assertThat(lines(source, "SELECT \"id\\\"\" FROM runs WHERE id = 1")).containsExactly("id\"");
    }

    @Test
    void theServerHasATimeLimitOfItsOwn() {
        String seconds = TestMariaDb.isMySql() ? "@@max_execution_time / 1000" : "@@max_statement_time";
        assertThat(lines(source, "SELECT " + seconds)).containsExactly("65");
    }

    @Test
    @EnabledIfEnvironmentVariable(named = TestMariaDb.MYSQL, matches = ".+")
    void aStockServersCertificateIsRefusedWithTheSafeWayToTrustIt() {
        for (String left : List.of("sslMode=verify-ca&", "sslMode=verify-ca&serverSslCert=[^&]+&")) {
            SourceConfig untrusting = TestSources.source(
                    "db", Syntax.MYSQL, TestSources.jdbc(server.url().replaceFirst(left, "")));
            try (Source refused = open(untrusting)) {
                assertFails(
                        () -> lines(refused, "SELECT 1"),
                        SourceException.Kind.UNREACHABLE,
                        "sslMode=verify-ca&serverSslCert=");
            }
        }
        assertThat(
                        lines(
                                source,
                                "SELECT variable_value FROM performance_schema.session_status WHERE variable_name = 'Ssl_version'"))
                .singleElement()
                .asString()
                .startsWith("TLS");
    }
}
