package dev.belfry.engine.querying.source;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static dev.belfry.engine.querying.source.TestSources.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.config.SourceConfig;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbDialectTest extends DialectContract {
    @Override
    SourceConfig database(String setUp) {
        return TestSources.duckdbConfig("db", setUp);
    }

    @Override
    String slowQuery() {
        return "SELECT sum(hash(range)) FROM range(1000000000000)";
    }

    @ParameterizedTest
    @ValueSource(strings = {"SET enable_external_access = true", "SET memory_limit = '100GB'", "LOAD spatial"})
    void evenAnActionCannotUnlockIt(String sql) {
        assertFails(() -> source.execute(sql), SourceException.Kind.STATEMENT);
    }

    @Test
    void aQueryCannotAdvanceASequence() {
        source.execute("CREATE SEQUENCE counter");
        assertFails(() -> lines(source, "SELECT nextval('counter')"), SourceException.Kind.STATEMENT, "read-only");
    }

    @Test
    void aQueryCannotTurnOnTheLogOfOthersStatements() {
        assertFails(() -> lines(source, "SELECT * FROM enable_logging()"), SourceException.Kind.STATEMENT);
    }

    @Test
    void itSpillsOutsideTheWorkingFolderUnderBoundedMemory() {
        assertThat(lines(source, "SELECT current_setting('temp_directory')").get(0))
                .startsWith(Path.of(System.getProperty("java.io.tmpdir")).toString());
        assertThat(lines(source, "SELECT current_setting('memory_limit')")).containsExactly("953.6 MiB");
    }

    @Test
    void anEndlessResultMeetsTheCap() {
        assertFails(
                () -> source.query("SELECT * FROM range(1000000000000)", 10, row -> {}),
                SourceException.Kind.STATEMENT,
                "more than 10 rows");
    }

    @Test
    void aBrokenSetUpNamesItsFile() {
        try (Source broken = TestSources.duckdb("CREATE TABEL t (n INT)")) {
            assertFails(() -> lines(broken, "SELECT 1"), SourceException.Kind.UNREACHABLE, ".sql", "TABEL");
        }
    }
}
