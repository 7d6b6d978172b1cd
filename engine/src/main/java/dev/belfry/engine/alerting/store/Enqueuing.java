package dev.belfry.engine.alerting.store;

import dev.belfry.notifiers.Notification.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Puts messages into their lanes of the outbox, within the caller's transaction. */
record Enqueuing(Handle handle) {
    /** The lowest priority goes first. Pages have this and the next two, by severity. */
    static final int CRITICAL_PAGE = 0;

    static final int NO_PAGE = 3;
    private static final int REPEAT = 4;

    private static final Duration STALE_AFTER = Duration.ofMinutes(1);

    private static final String INSERT =
            "insert into outbox (incident, recipient, destination, monitor, event, priority,"
                    + " created_at, notification, team, status, route, finished_at)"
                    + " values (:incident, :recipient, :destination, :monitor, :event, :priority, :at, :notification, :team, %s)";

    private static final String AS_HEAD = "'READY', coalesce(" + Lane.ROUTE + ", :destination), null";

    // An idle lane without a receipt is one whose page was dismissed, and the rest means nothing without that.
    private static final String AS_HEAD_IF_HEARD =
            "case when %1$s is null then 'SKIPPED' else 'READY' end, %1$s, case when %1$s is null then :at end"
                    .formatted(Lane.ROUTE);

    void add(List<Outgoing> messages) {
        Set<Lane> busy = Lane.busy(handle, messages.stream().map(Lane::of).toList());
        List<Outgoing> opening = new ArrayList<>();
        List<Outgoing> continuing = new ArrayList<>();
        List<Outgoing> waiting = new ArrayList<>();
        for (Outgoing message : messages) {
            Event event = message.notification().event();
            if (!busy.add(Lane.of(message))) {
                waiting.add(message);
            } else {
                (event == Event.TRIGGER || event == Event.REPORT ? opening : continuing).add(message);
            }
        }
        insert(AS_HEAD, opening);
        insert(AS_HEAD_IF_HEARD, continuing);
        skipStale(waiting.stream().filter(Outgoing::repeat).toList());
        hurryAhead(waiting);
        insert("'WAITING', null, null", waiting);
        skipUnheard(handle, waiting.stream().map(Lane::of).distinct().toList());
    }

    /** Drops what would reach someone who never got the page, and lets the lanes go on with what is left. */
    static void skipUnheard(Handle handle, List<Lane> lanes) {
        String skip = """
                update outbox set status = 'SKIPPED', route = null, finished_at = created_at
                where %1$s and status in ('WAITING', 'FAILED') and %2$s is null and not exists (
                    select 1 from outbox page where page.incident = :incident and page.recipient = :recipient
                    and status in ('READY', 'WAITING', 'FAILED') and event in ('TRIGGER', 'REPORT') and page.id <= outbox.id)""";
        Lane.run(handle, skip.formatted(Lane.ROWS, Lane.ROUTE), lanes);
        Lane.advance(handle, lanes);
    }

    private void insert(String place, List<Outgoing> messages) {
        Batches.run(
                handle,
                INSERT.formatted(place),
                messages,
                (batch, message) -> Lane.of(message)
                        .bind(batch)
                        .bind("destination", message.to().destination())
                        .bind("monitor", message.notification().monitor())
                        .bind("team", message.team())
                        .bind("event", message.notification().event().name())
                        .bind("priority", priority(message))
                        .bind("at", message.notification().at().toEpochMilli())
                        .bind("notification", StoredJson.write(message.notification())));
    }

    /** A repeat that has been stuck for a while gives way to a newer one, so an outage builds no pile of them. */
    private void skipStale(List<Outgoing> repeats) {
        String skip = "update outbox set status = 'SKIPPED', finished_at = :at where " + Lane.ROWS
                + " and status = 'WAITING' and event = :event and priority = " + REPEAT + " and created_at < :at - "
                + STALE_AFTER.toMillis();
        Batches.run(
                handle,
                skip,
                repeats,
                (batch, message) -> Lane.of(message)
                        .bind(batch)
                        .bind("event", message.notification().event().name())
                        .bind("at", message.notification().at().toEpochMilli()));
    }

    /** What stands before a message in its lane is as urgent as that one, and a rejected head is tried again now. */
    private void hurryAhead(List<Outgoing> messages) {
        String hurry = "update outbox set priority = :priority where " + Lane.ROWS
                + " and status in ('READY', 'WAITING', 'FAILED') and priority > :priority";
        Batches.run(
                handle,
                hurry,
                messages,
                (batch, message) -> Lane.of(message).bind(batch).bind("priority", priority(message)));
        Lane.run(
                handle,
                "update outbox set due_at = 0 where " + Lane.ROWS + " and status = 'FAILED' and leased_by is null",
                messages.stream().map(Lane::of).distinct().toList());
    }

    private static int priority(Outgoing message) {
        if (message.notification().event() != Event.TRIGGER) {
            return message.repeat() ? REPEAT : NO_PAGE;
        }
        return switch (message.notification().severity()) {
            case CRITICAL -> CRITICAL_PAGE;
            case WARNING -> 1;
            case INFO -> 2;
        };
    }
}
