package dev.belfry.engine.alerting.store.outbox;

import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Puts messages into their lanes of the outbox, within the caller's transaction. */
record Enqueuing(Handle handle) {
    /** The lowest priority goes first. Pages have this and the next two, by severity. */
    static final int CRITICAL_PAGE = 0;

    static final int NO_PAGE = 3;
    private static final int REPEAT = 4;

    private static final Duration STALE_AFTER = Duration.ofMinutes(1);

    private static final String INSERT =
            "insert into outbox (incident, recipient, destination, monitor, event, priority,"
                    + " created_at, notification, team, status, route, finished_at) values %s";

    private record Placed(
            Outgoing message,
            Delivery.Status status,
            @Nullable String route) {}

    void add(List<Outgoing> messages) {
        List<Lane> lanes = messages.stream().map(Lane::of).toList();
        Set<Lane> busy = Lane.busy(handle, lanes);
        Map<Lane, String> routes = Lane.routes(handle, lanes);
        List<Placed> heads = new ArrayList<>();
        List<Outgoing> waiting = new ArrayList<>();
        for (int i = 0; i < messages.size(); i++) {
            if (busy.add(lanes.get(i))) {
                heads.add(asHead(messages.get(i), routes.get(lanes.get(i))));
            } else {
                waiting.add(messages.get(i));
            }
        }
        insert(heads);
        skipStale(waiting.stream().filter(Outgoing::repeat).toList());
        hurryAhead(waiting);
        insert(waiting.stream()
                .map(message -> new Placed(message, Delivery.Status.WAITING, null))
                .toList());
        skipUnheard(handle, waiting.stream().map(Lane::of).distinct().toList());
    }

    private static Placed asHead(Outgoing message, @Nullable String route) {
        Event event = message.notification().event();
        if (route != null || event == Event.TRIGGER || event == Event.REPORT) {
            return new Placed(
                    message, Delivery.Status.READY, route == null ? message.to().destination() : route);
        }
        // The page was dismissed, and the rest of an incident means nothing without it.
        return new Placed(message, Delivery.Status.SKIPPED, null);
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

    private void insert(List<Placed> rows) {
        Bulk.insert(handle, INSERT, rows, row -> {
            Outgoing message = row.message();
            Notification notification = message.notification();
            Long at = notification.at().toEpochMilli();
            return Bulk.row(
                    notification.incident(),
                    message.to().toString(),
                    message.to().destination(),
                    notification.monitor(),
                    notification.event().name(),
                    priority(message),
                    at,
                    StoredJson.write(notification),
                    message.team(),
                    row.status().name(),
                    row.route(),
                    row.status() == Delivery.Status.SKIPPED ? at : null);
        });
    }

    /** A repeat that has been stuck for a while gives way to a newer one, so an outage builds no pile of them. */
    private void skipStale(List<Outgoing> repeats) {
        String skip = "update outbox set status = 'SKIPPED', finished_at = :at where " + Lane.ROWS
                + " and status = 'WAITING' and event = :event and priority = " + REPEAT + " and created_at < :at - "
                + STALE_AFTER.toMillis();
        Lane.run(
                handle,
                skip,
                repeats,
                Lane::of,
                message -> Map.of(
                        "event",
                        message.notification().event().name(),
                        "at",
                        message.notification().at().toEpochMilli()));
    }

    /** Gives the earlier messages of a lane the priority of the new one, and has a rejected one tried again now. */
    private void hurryAhead(List<Outgoing> messages) {
        String hurry = "update outbox set priority = :priority where " + Lane.ROWS
                + " and status in ('READY', 'WAITING', 'FAILED') and priority > :priority";
        Lane.run(handle, hurry, messages, Lane::of, message -> Map.of("priority", priority(message)));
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
