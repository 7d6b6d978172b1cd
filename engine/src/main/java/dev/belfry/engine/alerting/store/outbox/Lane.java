package dev.belfry.engine.alerting.store.outbox;

import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.support.Lists;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * The messages of one incident to one recipient, which are sent one at a time and in order. The one whose turn it is,
 * the head, is the only one with a route.
 */
record Lane(String incident, String recipient) {
    static final String ROWS = "incident = :incident and recipient = :recipient";

    /** Null until something of the lane has been delivered. */
    static final String ROUTE = "(select route from receipts where " + ROWS + ")";

    // No message overtakes a rejected first page. Other rejected messages are overtaken and retried in turn, so that
    // none can block the resolve.
    private static final String ADVANCE = """
            update outbox set status = case status when 'WAITING' then 'READY' else status end,
                route = coalesce(%2$s, destination)
            where id = coalesce(
                (select min(id) from outbox where %1$s and status = 'READY'),
                (select min(id) from outbox where %1$s and status = 'FAILED' and route is not null),
                (select min(id) from outbox where %1$s and status = 'FAILED' and %2$s is null),
                (select min(id) from outbox where %1$s and status = 'WAITING'),
                (select id from outbox where %1$s and status = 'FAILED' order by failed_at, id limit 1))""".formatted(ROWS, ROUTE);

    static Lane of(Outgoing message) {
        return new Lane(message.notification().incident(), message.to().toString());
    }

    static Lane of(AttemptOutcome outcome) {
        return new Lane(outcome.claim().incident(), outcome.claim().to().toString());
    }

    /** Those of the lanes that have a message which is still to be sent. */
    static Set<Lane> busy(Handle handle, List<Lane> lanes) {
        Set<Lane> busy = new HashSet<>();
        Bulk.select(
                handle,
                "select incident, recipient from outbox where incident in (%s) and status in ('READY', 'WAITING', 'FAILED')",
                lanes.stream().map(Lane::incident).toList(),
                row -> busy.add(new Lane(row.getString(1), row.getString(2))));
        return busy;
    }

    /** The routes of those of the lanes in which something has been delivered. */
    static Map<Lane, String> routes(Handle handle, List<Lane> lanes) {
        Map<Lane, String> routes = new HashMap<>();
        Bulk.select(
                handle,
                "select incident, recipient, route from receipts where incident in (%s)",
                lanes.stream().map(Lane::incident).toList(),
                row -> routes.put(new Lane(row.getString(1), row.getString(2)), row.getString(3)));
        return routes;
    }

    /** Gives each lane that has messages a head, on the lane's route. */
    static void advance(Handle handle, Collection<Lane> lanes) {
        run(handle, ADVANCE, lanes);
    }

    /** Runs a statement whose only parameters are those of {@link #ROWS}, and gives the number of rows that changed. */
    static int run(Handle handle, String sql, Collection<Lane> lanes) {
        return run(handle, sql, List.copyOf(lanes), lane -> lane, lane -> Map.of());
    }

    /** Runs a statement for each item, with the parameters of its lane and some further ones. */
    static <T> int run(
            Handle handle, String sql, List<T> items, Function<T, Lane> laneOf, Function<T, Map<String, ?>> further) {
        int changed = 0;
        for (List<T> some : Lists.chunks(items, Bulk.ROWS_AT_ONCE)) {
            try (PreparedBatch batch = handle.prepareBatch(sql)) {
                for (T item : some) {
                    Lane lane = laneOf.apply(item);
                    batch.bind("incident", lane.incident)
                            .bind("recipient", lane.recipient)
                            .add(further.apply(item));
                }
                changed += IntStream.of(batch.execute()).sum();
            }
        }
        return changed;
    }
}
