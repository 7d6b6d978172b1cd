package dev.belfry.engine.alerting.daemon.view;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.belfry.engine.alerting.store.outbox.Delivery;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.text.Text;
import dev.belfry.rules.model.Recipient;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One message to one recipient.
 *
 * @param error why the last failed attempt failed
 */
public record DeliveryView(
        long id,
        Instant at,
        String monitor,
        String event,
        Recipient to,
        String summary,
        Status status,
        int attempts,
        @Nullable Instant finishedAt,
        @Nullable String error) {

    public enum Status {
        QUEUED,
        DELIVERED,
        FAILED,
        SKIPPED
    }

    static DeliveryView of(Delivery delivery) {
        Notification notification = delivery.notification();
        Status status = switch (delivery.status()) {
            case WAITING, READY -> Status.QUEUED;
            case DELIVERED -> Status.DELIVERED;
            case FAILED -> Status.FAILED;
            case SKIPPED -> Status.SKIPPED;
        };
        return new DeliveryView(
                delivery.id(),
                notification.at(),
                notification.monitor(),
                Text.lowerCase(notification.event()),
                delivery.to(),
                notification.summary(),
                status,
                delivery.attempts(),
                delivery.finishedAt(),
                delivery.error());
    }

    @JsonIgnore
    public boolean isFailing() {
        return status == Status.FAILED || (status == Status.QUEUED && error != null);
    }

    /** What became of it, in words. */
    public String fate() {
        return switch (status) {
            case QUEUED -> error == null ? "queued" : "not delivered yet (" + error + "); it will be tried again";
            case DELIVERED -> attempts > 1 ? "delivered at attempt " + attempts : "delivered";
            case FAILED ->
                "rejected (" + error + "); it will be tried again, and `belfry deliveries --retry " + id
                        + "` does that now";
            case SKIPPED -> "not sent, as a later message replaced it, or someone dismissed it or its page";
        };
    }
}
