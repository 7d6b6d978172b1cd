package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.store.database.StateDatabase;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;

/** The rows of logins and login links, which every node of a cluster honours. A row past its time is never given. */
public record StoredSessions(StateDatabase database, InstantSource clock) {

    /** Also drops the rows whose time is over. False if the id is taken. */
    public boolean add(String id, String body, Instant expiresAt) {
        return database.write(handle -> {
            handle.execute("delete from sessions where expires_at <= ?", clock.millis());
            return handle.execute(
                            "insert into sessions values (?, ?, ?) on conflict do nothing",
                            id,
                            expiresAt.toEpochMilli(),
                            body)
                    > 0;
        });
    }

    public Optional<String> find(String id) {
        return database.read(
                handle -> handle.select("select body from sessions where id = ? and expires_at > ?", id, clock.millis())
                        .mapTo(String.class)
                        .findOne());
    }

    /** False if the row has changed or gone since it was read. */
    public boolean replace(String id, String read, String next) {
        return database.write(
                handle -> handle.execute("update sessions set body = ? where id = ? and body = ?", next, id, read) > 0);
    }

    /** False if the row has gone. */
    public boolean update(String id, String body) {
        return database.write(handle -> handle.execute("update sessions set body = ? where id = ?", body, id) > 0);
    }

    /** True for only one of those who try at once. */
    public boolean remove(String id) {
        return database.write(handle -> handle.execute("delete from sessions where id = ?", id) > 0);
    }
}
