package dev.belfry.notifiers.slack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.SendResult.Delivered;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.chart.Charts;
import dev.belfry.notifiers.http.CallDeadline;
import dev.belfry.notifiers.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one message for each incident up to date, and tells the news in its thread. An attempt edits first and posts
 * last: an edit can be repeated, so a retry after half an attempt posts nothing twice.
 */
public final class SlackBotNotifier implements Notifier {
    /** The other fields of a message are arguments of a post only. */
    private static final List<String> EDITABLE = List.of("text", "blocks", "parse");

    private final SlackApi api;
    private final String channel;
    private final boolean buttons;
    private final ChartUploader charts;
    private final Duration timeout;

    /**
     * @param apiUrl what comes before {@code /chat.postMessage}
     * @param buttons whether {@link SocketMode} listens for clicks
     */
    public SlackBotNotifier(
            String token, String channel, String apiUrl, boolean buttons, Charts charts, Duration timeout) {
        this.api = new SlackApi(token, apiUrl);
        this.channel = channel;
        this.buttons = buttons;
        this.charts = new ChartUploader(api, charts, timeout);
        this.timeout = timeout;
    }

    /** The receipt: the incident's message, and whether it shows as acknowledged. */
    private record Parent(String channel, String ts, boolean acknowledged) {
        static Parent of(JsonNode json, boolean acknowledged) {
            return new Parent(json.path("channel").asText(), json.path("ts").asText(), acknowledged);
        }

        boolean exists() {
            return !channel.isEmpty() && !ts.isEmpty();
        }

        Delivered delivered() {
            return new Delivered(Json.object()
                    .put("channel", channel)
                    .put("ts", ts)
                    .put("acknowledged", acknowledged)
                    .toString());
        }
    }

    @Override
    public SendResult send(Notification notification, @Nullable String address, @Nullable String receipt) {
        SendResult result = tell(notification, address, receipt);
        if (notification.event() == Event.TRIGGER && result instanceof Delivered delivered) {
            Parent parent = Parent.of(Json.read(delivered.receipt()), false);
            charts.addLater(notification, parent.channel(), parent.ts());
        }
        return result;
    }

    @Override
    public void close() {
        charts.close();
    }

    private SendResult tell(Notification notification, @Nullable String address, @Nullable String receipt) {
        Event event = notification.event();
        JsonNode last = Json.read(receipt);
        Parent parent = Parent.of(
                last,
                event == Event.ACKNOWLEDGE
                        || (event == Event.UPDATE && last.path("acknowledged").asBoolean()));
        if (event == Event.ACKNOWLEDGE && !parent.exists()) {
            return new Delivered(receipt);
        }
        var deadline = CallDeadline.after(timeout);
        ObjectNode message = SlackMessage.full(notification, parent.acknowledged(), buttons);
        if (parent.exists() && event != Event.REPORT) {
            SendResult result = continueThread(notification, message, parent, deadline);
            // If the old message cannot be edited (deleted, too old, channel archived), a new one may still be
            // accepted.
            if (!(result instanceof Rejected)) {
                return result;
            }
        }
        message.put("channel", Objects.requireNonNullElse(address, channel));
        return api.post(
                message,
                deadline,
                posted -> Parent.of(posted, parent.acknowledged()).delivered());
    }

    private SendResult continueThread(
            Notification notification, ObjectNode message, Parent parent, CallDeadline deadline) {
        Event event = notification.event();
        ObjectNode edit = message.deepCopy()
                .retain(EDITABLE)
                .put("channel", parent.channel())
                .put("ts", parent.ts());
        SendResult edited = api.update(edit, deadline, answer -> parent.delivered());
        if (!(edited instanceof Delivered) || event == Event.ACKNOWLEDGE) {
            return edited;
        }
        // Edits notify nobody, and a thread only its followers.
        ObjectNode reply = SlackMessage.brief(notification)
                .put("channel", parent.channel())
                .put("thread_ts", parent.ts())
                .put("reply_broadcast", event == Event.TRIGGER || event == Event.REMINDER);
        return api.post(reply, deadline, answer -> parent.delivered());
    }
}
