package dev.belfry.engine.querying.source;

import static org.awaitility.Awaitility.await;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.stream.Stream;

/** A PostgreSQL of its own, and a streaming replica of it, on loopback. */
public final class TestReplica implements AutoCloseable {
    private final Path folder;
    private final EmbeddedPostgres replica;
    private EmbeddedPostgres primary;

    /** The replica starts from a copy of the primary's files, taken while that is stopped. */
    public TestReplica(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        Path original = folder.resolve("primary");
        Path copy = folder.resolve("replica");
        primary = server(original).start();
        primary.close();
        try (Stream<Path> files = Files.walk(original)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(original.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
        Files.createFile(copy.resolve("standby.signal"));
        Files.writeString(
                copy.resolve("postgresql.auto.conf"),
                "primary_conninfo = 'host=127.0.0.1 user=postgres port=" + primary.getPort()
                        + "'\nwal_retrieve_retry_interval = 50\n");
        primary = server(original).setPort(primary.getPort()).start();
        replica = server(copy).start();
    }

    public String primary() {
        return url(primary);
    }

    public String replica() {
        return url(replica);
    }

    /** Returns once the primary's counters and the replica's rows show the writes. */
    public void execute(String sql) throws SQLException {
        TestPostgres.executeAndReport(primary(), sql);
        String written = value(primary, "select pg_current_wal_lsn()");
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .until(() -> value(replica, "select pg_last_wal_replay_lsn() >= '" + written + "'")
                        .equals("t"));
    }

    public void restartPrimary() throws IOException {
        primary.close();
        primary = server(folder.resolve("primary")).setPort(primary.getPort()).start();
    }

    @Override
    public void close() throws IOException {
        replica.close();
        primary.close();
    }

    private static EmbeddedPostgres.Builder server(Path data) {
        return EmbeddedPostgres.builder()
                .setDataDirectory(data)
                .setCleanDataDirectory(false)
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("synchronous_commit", "on")
                .setPGStartupWait(Duration.ofMinutes(1));
    }

    private static String url(EmbeddedPostgres server) {
        return "jdbc:postgresql://127.0.0.1:" + server.getPort() + "/postgres?user=postgres";
    }

    private static String value(EmbeddedPostgres server, String sql) throws SQLException {
        try (Connection connection = server.getPostgresDatabase().getConnection();
                ResultSet result = connection.createStatement().executeQuery(sql)) {
            result.next();
            return result.getString(1);
        }
    }
}
