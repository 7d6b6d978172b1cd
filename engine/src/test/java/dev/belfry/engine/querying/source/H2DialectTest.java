package dev.belfry.engine.querying.source;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static dev.belfry.engine.querying.source.TestSources.lines;

import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dialect {@code ansi}, on a real driver that is loaded from a {@code drivers/} folder. */
class H2DialectTest extends DialectContract {
    @TempDir
    static Path home;

    @Override
    SourceConfig database(String setUp) throws Exception {
        TestSources.installH2(home);
        // Each source loads the driver anew, and so has a database of its own. The script runs at every connection.
        Path script = Files.writeString(
                home.resolve("setup.sql"),
                setUp.replace("CREATE TABLE", "CREATE TABLE IF NOT EXISTS")
                        .replaceAll("INSERT INTO runs (\\(.*?\\))", "MERGE INTO runs $1 KEY (id)"));
        return TestSources.source(
                "db",
                Syntax.ANSI,
                TestSources.jdbc("jdbc:h2:mem:app;DB_CLOSE_DELAY=-1;INIT=RUNSCRIPT FROM '" + script + "'"));
    }

    @Override
    Path home() {
        return home;
    }

    @Override
    String slowQuery() {
        return "SELECT sum(x * x) FROM system_range(1, 1000000000000)";
    }

    @Test
    void aUrlThatNoJarAcceptsSaysWhereDriversGo() {
        try (Source other =
                open(TestSources.source("other", Syntax.ANSI, TestSources.jdbc("jdbc:nothing://127.0.0.1/app")))) {
            assertFails(
                    () -> lines(other, "SELECT 1"),
                    SourceException.Kind.UNREACHABLE,
                    home.resolve("drivers").toString());
        }
    }
}
