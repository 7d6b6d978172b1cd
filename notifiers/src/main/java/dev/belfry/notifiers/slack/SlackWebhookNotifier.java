package dev.belfry.notifiers.slack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.http.Answer;
import dev.belfry.notifiers.http.CallDeadline;
import dev.belfry.notifiers.http.Endpoint;
import dev.belfry.notifiers.http.Endpoint.Repeats;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An incoming webhook can neither edit nor thread, so each piece of news is a message. */
public final class SlackWebhookNotifier implements Notifier {
    private static final Pattern ERROR_CODE = Pattern.compile("[a-z_]{1,80}");

    private final Endpoint endpoint;
    private final Duration timeout;

    public SlackWebhookNotifier(String url, Duration timeout) {
        this.endpoint = new Endpoint("Slack", url, Repeats.NEVER, List.of());
        this.timeout = timeout;
    }

    @Override
    public SendResult send(Notification notification, @Nullable String address, @Nullable String receipt) {
        if (notification.event() == Event.ACKNOWLEDGE) {
            return new SendResult.Delivered(null);
        }
        byte[] message =
                SlackMessage.full(notification, false, false).toString().getBytes(UTF_8);
        return endpoint.post(message, Map.of(), CallDeadline.after(timeout), SlackWebhookNotifier::result);
    }

    private static SendResult result(Answer answer) {
        String body = answer.body().strip();
        return answer.apiResult(ERROR_CODE.matcher(body).matches() ? body : "");
    }
}
