package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.history.AuditLog;
import dev.belfry.engine.alerting.store.history.Firings;
import dev.belfry.engine.alerting.store.history.StoredTimeline;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.rules.config.Config;
import java.time.InstantSource;

/** The tables of one database. */
public record Store(StateDatabase database, State state, StoredTimeline timeline, Outbox outbox) {
    public AuditLog audit() {
        return new AuditLog(database);
    }

    public Firings firings() {
        return new Firings(database);
    }

    public static Store open(Config.State where, InstantSource clock) {
        StateDatabase database = StateDatabase.open(where);
        try {
            return new Store(database, new State(database, clock), new StoredTimeline(database), new Outbox(database));
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }
}
