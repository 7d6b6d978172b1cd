package dev.belfry.notifiers.pagerduty;

import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.SendResult.Delivered;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.SendResult.RetryLater;
import dev.belfry.notifiers.http.CallDeadline;
import dev.belfry.notifiers.http.Endpoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * PagerDuty drops a resolve whose routing key is not the trigger's, so the receipt lists where the incident's alert is
 * open. That makes the receipt a secret.
 */
public final class PagerDutyNotifier implements Notifier {
    private final Service configured;
    private final Endpoint endpoint;
    private final Predicate<String> isResolved;
    private final Duration timeout;

    /**
     * @param url the full enqueue URL
     * @param isResolved whether a dedup key is known to have been resolved in PagerDuty
     */
    public PagerDutyNotifier(String routingKey, String url, Predicate<String> isResolved, Duration timeout) {
        this.configured = new Service(routingKey.strip(), url);
        this.endpoint = configured.endpoint();
        this.isResolved = isResolved;
        this.timeout = timeout;
    }

    @Override
    public SendResult send(Notification notification, @Nullable String address, @Nullable String receipt) {
        Event event = notification.event();
        if (event == Event.REPORT) {
            return new Rejected("PagerDuty takes alerts, not reports: send the report to another destination");
        }
        // An update is a trigger, so it would open a new incident in place of one that a person has resolved.
        if (event == Event.UPDATE && isResolved.test(PagerDutyEvent.dedupKey(notification))) {
            return new Delivered(receipt);
        }
        var deadline = CallDeadline.after(timeout);
        Set<Service> open = Service.read(receipt);
        SendResult failure = null;
        for (Service service : recipients(event, open)) {
            SendResult result = post(notification, service, deadline);
            if (!(result instanceof Delivered)) {
                failure = failure instanceof RetryLater ? failure : result;
            } else if (event == Event.RESOLVE) {
                open.remove(service);
            } else if (event != Event.ACKNOWLEDGE) {
                open.add(service);
            }
        }
        if (failure instanceof RetryLater retry && receipt != null) {
            return new RetryLater(retry.cause(), retry.after(), Service.write(open));
        }
        return failure == null ? new Delivered(Service.write(open)) : failure;
    }

    /**
     * A trigger or a reminder goes to the routing key that is configured now. Any other event goes to each key under
     * which the incident is open, newest first.
     */
    private List<Service> recipients(Event event, Set<Service> open) {
        if (event == Event.TRIGGER || event == Event.REMINDER || open.isEmpty()) {
            return List.of(configured);
        }
        var called = new ArrayList<>(open);
        Collections.reverse(called);
        return called;
    }

    private SendResult post(Notification notification, Service service, CallDeadline deadline) {
        byte[] event = PagerDutyEvent.json(notification, service.routingKey());
        return (service.equals(configured) ? endpoint : service.endpoint())
                .post(event, Map.of(), deadline, answer -> answer.apiResult(answer.body()));
    }
}
