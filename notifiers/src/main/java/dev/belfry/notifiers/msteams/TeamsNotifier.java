package dev.belfry.notifiers.msteams;

import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.http.CallDeadline;
import dev.belfry.notifiers.http.Endpoint;
import dev.belfry.notifiers.http.Endpoint.Repeats;
import dev.belfry.notifiers.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Workflows webhook gives no message id, so it can neither edit nor thread, and each piece of news is a card. */
public final class TeamsNotifier implements Notifier {
    private final Endpoint endpoint;
    private final Duration timeout;

    public TeamsNotifier(String url, Duration timeout) {
        this.endpoint = new Endpoint("Microsoft Teams", url, Repeats.NEVER, List.of());
        this.timeout = timeout;
    }

    @Override
    public SendResult send(Notification notification, @Nullable String address, @Nullable String receipt) {
        if (notification.event() == Notification.Event.ACKNOWLEDGE) {
            return new SendResult.Delivered(null);
        }
        return endpoint.post(
                AdaptiveCard.message(notification),
                Map.of(),
                CallDeadline.after(timeout),
                answer -> answer.apiResult(
                        Json.read(answer.body()).at("/error/message").asText()));
    }
}
