package dev.belfry.engine.alerting.store.outbox;

import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.notifiers.Notification;
import dev.belfry.rules.model.Recipient;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The messages that are owed to people, and the record of those that were sent. Lists are newest first. */
public final class Outbox {
    /** The {@code beforeId} of a list's first page. */
    public static final long NEWEST = Long.MAX_VALUE;

    static final String LOCK = "outbox";

    private static final String FAILING = "finished_at is null and error is not null";
    private static final String FAILED = "status = 'FAILED' and " + FAILING;

    private final StateDatabase database;

    /** The SQL condition on the messages that this may list, retry and dismiss. */
    private final String owned;

    public Outbox(StateDatabase database) {
        this(database, "true");
    }

    private Outbox(StateDatabase database, String owned) {
        this.database = database;
        this.owned = owned;
    }

    /** The same outbox, in which only these teams' messages are listed, counted, retried and dismissed. */
    public Outbox ofTeams(Set<String> teams) {
        String names =
                teams.stream().map(team -> "'" + team.replace("'", "''") + "'").collect(Collectors.joining(", "));
        return new Outbox(database, teams.isEmpty() ? "false" : "team in (" + names + ")");
    }

    /**
     * Queues the messages, in this order, within the caller's transaction. It takes a lock that lasts until the
     * commit, so call it last.
     */
    public void add(Handle handle, List<Outgoing> messages) {
        if (messages.isEmpty()) {
            return;
        }
        database.lock(handle, LOCK);
        new Enqueuing(handle).add(messages);
    }

    /** Hands an incident's messages to a destination's new name, within the caller's transaction. */
    public void readdress(Handle handle, List<Effects.Readdressed> incidents) {
        if (incidents.isEmpty()) {
            return;
        }
        database.lock(handle, LOCK);
        String ofReceipt =
                "update receipts set recipient = :to, route = case when :former then route else :destination end where ";
        String ofMessages = """
                update outbox set recipient = :to, destination = :destination, leased_by = null, due_at = 0,
                    route = case when route is not null then coalesce(
                        (select r.route from receipts r where r.incident = :incident and r.recipient = :to), :destination) end
                where\s""";
        for (String sql : List.of(ofReceipt, ofMessages)) {
            Lane.run(
                    handle,
                    sql + Lane.ROWS,
                    incidents,
                    one -> new Lane(one.incident(), one.from().toString()),
                    one -> Map.of(
                            "to",
                            one.to().toString(),
                            "former",
                            one.byFormerSettings(),
                            "destination",
                            one.to().destination()));
        }
    }

    /** @param route by which the incident's earlier messages went; null if none has arrived */
    public record Closed(
            String incident, Recipient to, @Nullable String route) {}

    /** The incidents whose last message to the destination is a resolve that is still to be sent. */
    public List<Closed> closedButQueued(Handle handle, String destination) {
        database.lock(handle, LOCK);
        return handle.select("""
                        select o.incident, o.recipient, r.route from outbox o
                        left join receipts r on r.incident = o.incident and r.recipient = o.recipient
                        where o.finished_at is null and o.destination = ? and o.event = 'RESOLVE' and not exists (
                            select 1 from outbox later
                            where later.incident = o.incident and later.recipient = o.recipient and later.id > o.id)""", destination)
                .map((row, context) ->
                        new Closed(row.getString(1), Recipient.parse(row.getString(2)), row.getString(3)))
                .list();
    }

    public List<Delivery> ofIncident(String incident, int limit) {
        return list("incident = ?", limit, incident);
    }

    public Optional<Delivery> find(long id) {
        return list("id = ?", 1, id).stream().findFirst();
    }

    public List<Delivery> recent(long beforeId, int limit) {
        return list("id < ?", limit, beforeId);
    }

    public List<Delivery> failed(long beforeId, int limit) {
        return list(FAILED + " and id < ?", limit, beforeId);
    }

    public List<Delivery> failedAt(String destination, int limit) {
        return list(FAILED + " and destination = ?", limit, destination);
    }

    /** The monitors whose pages to this destination have not arrived, the most urgent first. */
    public List<String> monitorsWithPagesFor(String destination) {
        return database.read(
                handle -> handle.select("""
                select monitor from outbox where finished_at is null and destination = ? and event = 'TRIGGER'
                group by monitor order by min(priority), min(id)""", destination).mapTo(String.class).list());
    }

    private List<Delivery> list(String condition, int limit, Object value) {
        return database.read(handle -> handle.select(
                        "select * from outbox where " + owned + " and " + condition + " order by id desc limit ?",
                        value,
                        limit)
                .map(Outbox::delivery)
                .list());
    }

    private static Delivery delivery(ResultSet row, StatementContext context) throws SQLException {
        return new Delivery(
                row.getLong("id"),
                Recipient.parse(row.getString("recipient")),
                StoredJson.read(row.getString("notification"), Notification.class),
                Delivery.Status.valueOf(row.getString("status")),
                // The column also counts the attempt that is under way, whose outcome is not known yet.
                row.getInt("attempts") - (row.getString("leased_by") == null ? 0 : 1),
                Bulk.instant(row, "finished_at"),
                row.getString("error"),
                row.getString("team"));
    }

    /** The destinations that are owed anything. */
    public List<Backlog> backlogs() {
        return database.read(handle -> handle.createQuery("""
                        select owed.*,
                               (select error from outbox
                                where destination = owed.destination and finished_at is null and error is not null
                                  and %1$s
                                order by failed_at desc limit 1) as last_error,
                               (select min(failing_since) from outbox
                                where destination = owed.destination and finished_at is null and error is not null
                                  and %1$s)
                               as failing_since
                        from (select destination,
                                     count(*) filter (where status <> 'FAILED') as queued,
                                     min(created_at) filter (where status <> 'FAILED') as oldest,
                                     count(*) filter (where status = 'FAILED') as failed
                              from outbox where finished_at is null and %1$s group by destination) owed""".formatted(owned))
                .map((row, context) -> new Backlog(
                        row.getString("destination"),
                        row.getLong("queued"),
                        Bulk.instant(row, "oldest"),
                        row.getLong("failed"),
                        row.getString("last_error"),
                        Bulk.instant(row, "failing_since")))
                .list());
    }

    /**
     * Ends the wait of a message whose last attempt failed, whether it was rejected or its destination was down. The
     * failed messages of the same incident go with it, so that they keep their order.
     */
    public boolean retry(long id) {
        return retryLanes(FAILING + " and id = " + id) > 0;
    }

    /** Has every rejected message tried again now, and says how many there were. */
    public int retryAll() {
        return retryLanes(FAILED);
    }

    private int retryLanes(String condition) {
        return database.write(handle -> {
            database.lock(handle, LOCK);
            List<Lane> lanes = handle.select(
                            "select distinct incident, recipient from outbox where " + owned + " and " + condition)
                    .map((row, context) -> new Lane(row.getString(1), row.getString(2)))
                    .list();
            String hurry = "update outbox set due_at = case when leased_by is null then 0 else due_at end where "
                    + Lane.ROWS + " and " + FAILING;
            return Lane.run(handle, hurry, lanes);
        });
    }

    /** Gives up on a rejected message, which then counts as history. A first page takes its whole incident along. */
    public boolean dismiss(long id, Instant now) {
        String dismiss =
                "update outbox set status = 'SKIPPED', route = null, finished_at = ? where status = 'FAILED' and id = ? and "
                        + owned;
        return database.write(handle -> {
            database.lock(handle, LOCK);
            if (handle.execute(dismiss, now.toEpochMilli(), id) == 0) {
                return false;
            }
            Enqueuing.skipUnheard(
                    handle,
                    handle.select("select incident, recipient from outbox where id = ?", id)
                            .map((row, context) -> new Lane(row.getString(1), row.getString(2)))
                            .list());
            return true;
        });
    }

    /** Drops what was finished before then. An open incident keeps its triggers and its receipts. */
    public void prune(Instant before) {
        Bulk.deleteInSteps(database, """
                delete from outbox where id in (
                    select id from outbox o
                    where finished_at < ? and not (event = 'TRIGGER' and exists (
                        select 1 from receipts r
                        where r.incident = o.incident and r.recipient = o.recipient and closed_at is null))
                    limit ?)""", before);
        Bulk.deleteInSteps(database, """
                delete from receipts where (incident, recipient) in (
                    select incident, recipient from receipts r
                    where closed_at < ? and not exists (
                        select 1 from outbox o where o.incident = r.incident and o.recipient = r.recipient)
                    limit ?)""", before);
    }
}
