package dev.belfry.engine.querying.source.databases;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Something that a server is asked about itself, and whose answer is then kept for a while. */
final class ServerSetting<T> {
    interface Reader<T> {
        T read(ResultSet answer) throws SQLException;
    }

    private record Known<T>(T value, long sinceNanos) {}

    private final String sql;
    private final Reader<T> reader;
    private final Duration kept;
    private volatile @Nullable Known<T> known;

    ServerSetting(String sql, Reader<T> reader, Duration kept) {
        this.sql = sql;
        this.reader = reader;
        this.kept = kept;
    }

    T get(Connection connection) throws SQLException {
        Known<T> current = known;
        if (current == null || System.nanoTime() - current.sinceNanos() > kept.toNanos()) {
            try (Statement statement = connection.createStatement();
                    ResultSet answer = statement.executeQuery(sql)) {
                current = new Known<>(reader.read(answer), System.nanoTime());
            }
            known = current;
        }
        return current.value();
    }
}
