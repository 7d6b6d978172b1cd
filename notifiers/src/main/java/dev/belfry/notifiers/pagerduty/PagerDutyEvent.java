package dev.belfry.notifiers.pagerduty;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Fact;
import dev.belfry.notifiers.Notification.Link;
import dev.belfry.notifiers.json.Json;
import dev.belfry.notifiers.text.Excerpt;
import dev.belfry.notifiers.text.Ids;
import dev.belfry.notifiers.text.Page;
import dev.belfry.notifiers.text.Text;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** The body of one event. A {@link Page} is small enough for PagerDuty's 512 KB even if every character is escaped. */
final class PagerDutyEvent {
    private static final int KEY_LENGTH = 255;

    private PagerDutyEvent() {}

    static String dedupKey(Notification notification) {
        String key = notification.dedupKey();
        return key.length() <= KEY_LENGTH ? key : Ids.of(key);
    }

    static byte[] json(Notification notification, String routingKey) {
        return Json.write(json -> {
            json.writeStringField("routing_key", routingKey);
            json.writeStringField("dedup_key", dedupKey(notification));
            switch (notification.event()) {
                case ACKNOWLEDGE -> json.writeStringField("event_action", "acknowledge");
                case RESOLVE -> json.writeStringField("event_action", "resolve");
                default -> trigger(json, notification);
            }
        });
    }

    private static void trigger(JsonGenerator json, Notification notification) throws IOException {
        Page page = Page.of(notification);
        String source = Text.line(notification.source(), KEY_LENGTH);
        json.writeStringField("event_action", "trigger");
        json.writeStringField("client", "Belfry");
        json.writeObjectFieldStart("payload");
        json.writeStringField("summary", page.summary());
        json.writeStringField("source", source.isEmpty() ? "belfry" : source);
        json.writeStringField("severity", Text.lowerCase(notification.severity()));
        json.writeStringField("timestamp", notification.at().toString());
        json.writeStringField("component", page.monitor());
        details(json, page);
        json.writeEndObject();
        json.writeArrayFieldStart("links");
        for (Link link : page.links()) {
            json.writeStartObject();
            json.writeStringField("href", link.url());
            json.writeStringField("text", link.text());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void details(JsonGenerator json, Page page) throws IOException {
        var names = new HashSet<String>();
        json.writeObjectFieldStart("custom_details");
        for (Fact fact : page.facts()) {
            json.writeStringField(unique(fact.name(), names), fact.value());
        }
        if (!page.description().isEmpty()) {
            json.writeStringField(unique("Description", names), page.description());
        }
        if (!page.items().isEmpty()) {
            json.writeStringField(unique("Keys", names), String.join("\n", page.items()));
        }
        for (Excerpt table : page.tables()) {
            json.writeStringField(unique(table.caption(), names), String.join("\n", table.sentences()));
        }
        json.writeEndObject();
    }

    /** A label may share its name with a fact, and must not hide it. */
    private static String unique(String name, Set<String> taken) {
        String candidate = name;
        for (int n = 2; !taken.add(candidate); n++) {
            candidate = name + " (" + n + ")";
        }
        return candidate;
    }
}
