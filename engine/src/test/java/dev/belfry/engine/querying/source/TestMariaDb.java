package dev.belfry.engine.querying.source;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.engine.querying.source.jdbc.Drivers;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;

/**
 * The machine's own MariaDB program, run on loopback with its data in a temporary folder. {@code bench/run mysql} puts a
 * MySQL in its place, which is emptied for each test.
 */
public final class TestMariaDb implements AutoCloseable {
    private static final Path SERVER = Path.of("/usr/sbin/mariadbd");

    static final String MYSQL = "BELFRY_TEST_MYSQL";

    private final Process process;
    private final String url;

    /** Skips the test if MariaDB is not installed, except in CI. */
    public TestMariaDb(Path folder) throws IOException {
        if (isMySql()) {
            process = null;
            url = System.getenv(MYSQL);
            emptyMySql();
            return;
        }
        assumeTrue(
                Files.isExecutable(SERVER) || "true".equals(System.getenv("CI")),
                "MariaDB is not installed (apt-get install mariadb-server)");
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path data = Files.createDirectories(folder.resolve("data/app")).getParent();
        url = "jdbc:mysql://127.0.0.1:" + port + "/app?sslMode=disable";
        // A zone and a mode that Belfry has to undo.
        process = new ProcessBuilder(
                        SERVER.toString(),
                        "--no-defaults",
                        "--user=" + System.getProperty("user.name"),
                        "--datadir=" + data,
                        "--socket=" + folder.resolve("socket"),
                        "--bind-address=127.0.0.1",
                        "--port=" + port,
                        "--skip-grant-tables",
                        "--innodb-log-file-size=8M",
                        "--character-set-server=utf8mb4",
                        "--default-time-zone=+09:00",
                        "--sql-mode=NO_BACKSLASH_ESCAPES,ANSI")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    static boolean isMySql() {
        return System.getenv(MYSQL) != null;
    }

    private void emptyMySql() {
        String server = url.replace("/app?", "/mysql?");
        try (Source source = TestSources.open(
                TestSources.writable(TestSources.source("db", Syntax.MYSQL, TestSources.jdbc(server))))) {
            TestSources.lines(source, """
                    SELECT schema_name FROM information_schema.schemata
                    WHERE schema_name NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')""").forEach(name -> source.execute("DROP DATABASE " + Syntax.MYSQL.quote(name)));
            source.execute("CREATE DATABASE app");
        }
    }

    public SourceConfig source(String name) {
        return TestSources.source(name, Syntax.MYSQL, TestSources.jdbc(url));
    }

    String url() {
        return url;
    }

    /** Waits until the server is up, and runs the statements. */
    public void execute(String sql) throws SQLException {
        String direct = url.replaceFirst("mysql", "mariadb") + "&allowMultiQueries=true";
        try (Connection connection = await().atMost(Duration.ofSeconds(30))
                .ignoreExceptions()
                .until(() -> new org.mariadb.jdbc.Driver().connect(direct, new Properties()), Objects::nonNull)) {
            Drivers.run(connection, sql);
        }
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }
}
