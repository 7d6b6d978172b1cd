package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.history.AuditLog;
import dev.belfry.engine.alerting.store.history.Firings;
import dev.belfry.engine.alerting.store.history.StoredTimeline;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.rules.config.Config;
import java.time.Instant;
import java.time.InstantSource;

/** The tables of one database. */
public record Store(StateDatabase database, State state, Nodes nodes) {
    public static Store open(Config.State where, InstantSource clock) {
        StateDatabase database = StateDatabase.open(where);
        try {
            var state = new State(database, clock);
            return new Store(database, state, new Nodes(state, database.isShared()));
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    public AlertState alertState() {
        return state.alertState();
    }

    public StoredTimeline timeline() {
        return new StoredTimeline(database);
    }

    public Outbox outbox() {
        return new Outbox(database);
    }

    public AuditLog audit() {
        return new AuditLog(database);
    }

    public Firings firings() {
        return new Firings(database);
    }

    /** Drops the history from before the first instant, and whatever has expired by the second. */
    public void prune(Instant before, Instant now) {
        state.change(handle -> alertState().prune(now));
        state.prune(before);
        firings().catchUp();
        firings().prune(before);
        timeline().prune(before, alertState().alertsByMonitor().committed());
        outbox().prune(before);
        new StoredSeries(database).prune(now);
        new StoredWatch(this).prune(now);
        audit().prune(before);
    }
}
