package dev.belfry.engine.alerting.store.outbox;

import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.outbox.Delivery.Status;
import dev.belfry.engine.support.Lists;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.model.Recipient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * What one node does with the outbox within one transaction: it claims messages, and records how their attempts ended.
 */
public final class Leases {
    /** How long the messages of a node that has gone silent stay with it. */
    public static final Duration TERM = Duration.ofSeconds(10);

    private static final String HELD = "leased_by = ? and attempts = ? and id = ?";
    private static final String DUE = """
            select * from (select id, priority from outbox where route = %s and due_at <= :now
                           order by priority, id limit :limit) as %s""";
    private static final String CLAIMS = """
            select o.id, attempts, monitor, o.incident, o.recipient, event, o.priority, status, notification, receipt
            from (%s) as due join outbox o on o.id = due.id
            left join receipts r on r.incident = o.incident and r.recipient = o.recipient
            order by o.priority, o.id""";
    private static final String NEXT = CLAIMS.formatted(DUE.formatted(":route", "begun") + " union all "
            + DUE.formatted(":destination", "fresh") + " order by priority, id limit :limit");
    private static final String PROBE = CLAIMS.formatted("""
            select id from outbox where route in (:route, :destination) and due_at <= :now and recipient = (
                select recipient from outbox where route in (:route, :destination) group by recipient
                having min(due_at) <= :now order by coalesce(max(failed_at), 0), min(id) limit 1)
            order by attempts, priority, id limit :limit""");

    private final Handle handle;
    private final String node;

    private Leases(Handle handle, String node) {
        this.handle = handle;
        this.node = node;
    }

    public static <T> T transact(StateDatabase database, String node, Function<Leases, T> work) {
        return database.write(handle -> {
            database.lock(handle, Outbox.LOCK);
            return work.apply(new Leases(handle, node));
        });
    }

    /** Ends every lease and back-off. Only for a node that has the state alone. */
    public int releaseAll() {
        return handle.execute("update outbox set due_at = 0, leased_by = null where route is not null and due_at > 0");
    }

    /**
     * The most urgent messages that are due. They stay free until they are passed to {@link #take}.
     *
     * @param destination whose messages to include where their incident has no route yet; null for none
     */
    public List<Claim> due(String route, @Nullable String destination, int limit, Instant now) {
        return claims(NEXT, route, destination, limit, now);
    }

    /**
     * The due message that best shows whether a failing destination works: the least tried one of the recipient who was
     * tried longest ago. So a full mailbox, or a message that always fails, cannot take every turn.
     */
    public List<Claim> probe(String route, @Nullable String destination, Instant now) {
        return claims(PROBE, route, destination, 1, now);
    }

    private List<Claim> claims(String query, String route, @Nullable String destination, int limit, Instant now) {
        return handle.createQuery(query)
                .bind("route", route)
                .bind("destination", destination)
                .bind("limit", limit)
                .bind("now", now.toEpochMilli())
                .map((row, context) -> {
                    String receipt = row.getString("receipt");
                    return new Claim(
                            row.getLong("id"),
                            row.getInt("attempts") + 1,
                            row.getString("monitor"),
                            row.getString("incident"),
                            Recipient.parse(row.getString("recipient")),
                            Event.valueOf(row.getString("event")),
                            row.getInt("priority") == Enqueuing.CRITICAL_PAGE,
                            row.getString("status").equals("FAILED"),
                            row.getString("notification"),
                            receipt == null ? null : new Secret(receipt));
                })
                .list();
    }

    public void take(List<Claim> claims, Instant now) {
        lease("update outbox set due_at = ?, leased_by = ?, attempts = ? where id = ?", claims, now);
    }

    public void renew(List<Claim> claims, Instant now) {
        lease("update outbox set due_at = ? where " + HELD, claims, now);
    }

    private void lease(String sql, List<Claim> claims, Instant now) {
        long until = now.plus(TERM).toEpochMilli();
        Bulk.update(handle, sql, claims, claim -> Bulk.row(until, node, claim.attempt(), claim.id()));
    }

    /** Ends the back-off of a destination's messages, because it answers again. */
    public void hasten(String route, @Nullable String destination) {
        handle.createUpdate("update outbox set due_at = 0 where route in (:route, :destination)"
                        + " and due_at > 0 and leased_by is null")
                .bind("route", route)
                .bind("destination", destination)
                .execute();
    }

    public void settle(List<AttemptOutcome> outcomes) {
        List<AttemptOutcome> held = new ArrayList<>();
        List<AttemptOutcome> late = new ArrayList<>();
        Lists.grouped(outcomes, outcome -> outcome.status() == Status.DELIVERED).forEach((delivered, alike) -> {
            int[] recorded = delivered ? recordDelivered(alike) : recordFailed(alike);
            for (int i = 0; i < recorded.length; i++) {
                (recorded[i] > 0 ? held : late).add(alike.get(i));
            }
        });
        keepReceipts(held);
        resolveAgain(late);
        Set<Lane> busy = Lane.busy(handle, outcomes.stream().map(Lane::of).toList());
        skipOvertaken(only(held, outcome -> busy.contains(Lane.of(outcome))));
        Lane.advance(handle, busy);
    }

    private int[] recordDelivered(List<AttemptOutcome> outcomes) {
        String record = "update outbox set status = 'DELIVERED', leased_by = null, route = null, failing_since = null,"
                + " due_at = 0, finished_at = ? where " + HELD;
        return Bulk.update(
                handle,
                record,
                outcomes,
                outcome -> Bulk.row(
                        outcome.at().toEpochMilli(),
                        node,
                        outcome.claim().attempt(),
                        outcome.claim().id()));
    }

    /** A rejected page loses its priority, so that its retries cannot use up the rate limit ahead of new pages. */
    private int[] recordFailed(List<AttemptOutcome> outcomes) {
        String record = """
                update outbox set status = ?, due_at = ?, error = ?, failed_at = ?,
                    leased_by = null, route = null, finished_at = null,
                    priority = case when ? and priority < %1$s then %1$s else priority end,
                    failing_since = case when not ? then coalesce(failing_since, ?) end
                where %2$s""".formatted(Enqueuing.NO_PAGE, HELD);
        return Bulk.update(handle, record, outcomes, outcome -> {
            boolean rejected = outcome.status() == Status.FAILED;
            long at = outcome.at().toEpochMilli();
            return Bulk.row(
                    outcome.status().name(),
                    outcome.dueAt().toEpochMilli(),
                    outcome.error(),
                    at,
                    rejected,
                    rejected,
                    at,
                    node,
                    outcome.claim().attempt(),
                    outcome.claim().id());
        });
    }

    private void keepReceipts(List<AttemptOutcome> outcomes) {
        String keep = """
                insert into receipts (incident, recipient, route, receipt, closed_at) values %s
                on conflict (incident, recipient) do update
                set route = excluded.route, receipt = coalesce(excluded.receipt, receipts.receipt),
                    closed_at = excluded.closed_at""";
        List<AttemptOutcome> heard = only(outcomes, one -> one.status() == Status.DELIVERED || one.receipt() != null);
        Bulk.insert(
                handle,
                keep,
                heard,
                outcome -> Bulk.row(
                        outcome.claim().incident(),
                        outcome.claim().to().toString(),
                        outcome.route(),
                        outcome.receipt(),
                        closes(outcome) ? outcome.at().toEpochMilli() : null));
        Lane.run(
                handle,
                "update receipts set route = :destination, receipt = null where " + Lane.ROWS,
                only(outcomes, AttemptOutcome::leaveRoute),
                Lane::of,
                outcome -> Map.of("destination", outcome.claim().to().destination()));
    }

    private static boolean closes(AttemptOutcome outcome) {
        Event event = outcome.claim().event();
        return outcome.status() == Status.DELIVERED && (event == Event.RESOLVE || event == Event.REPORT);
    }

    /** Once the resolve is out, retrying an earlier message would open the incident for good. */
    private void skipOvertaken(List<AttemptOutcome> outcomes) {
        String skip = "update outbox set status = 'SKIPPED', finished_at = :at where " + Lane.ROWS
                + " and status in ('FAILED', 'WAITING') and id < :id";
        Lane.run(
                handle,
                skip,
                only(outcomes, Leases::closes),
                Lane::of,
                outcome -> Map.of("id", outcome.claim().id(), "at", outcome.at().toEpochMilli()));
    }

    /** A node that was paused past its lease may have sent its message after another node sent the resolve. */
    private void resolveAgain(List<AttemptOutcome> late) {
        String again = "update outbox set status = 'WAITING', route = null, due_at = 0, leased_by = null,"
                + " finished_at = null where "
                + Lane.ROWS + " and status in ('DELIVERED', 'READY') and event = 'RESOLVE' and id > :id";
        Lane.run(
                handle,
                again,
                late,
                Lane::of,
                outcome -> Map.of("id", outcome.claim().id()));
    }

    private static List<AttemptOutcome> only(List<AttemptOutcome> outcomes, Predicate<AttemptOutcome> wanted) {
        return outcomes.stream().filter(wanted).toList();
    }
}
