package dev.belfry.notifiers.slack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Fact;
import dev.belfry.notifiers.Notification.Link;
import dev.belfry.notifiers.json.Json;
import dev.belfry.notifiers.slack.Click.Button;
import dev.belfry.notifiers.text.Excerpt;
import dev.belfry.notifiers.text.Page;
import dev.belfry.notifiers.text.Text;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A page in Block Kit. Users' text is escaped, and is either plain text or inside a code block. */
final class SlackMessage {
    private static final int HEADER = 150;
    private static final int SECTION = 3000;
    private static final int FIELDS = 10;
    private static final int BUTTON_VALUE = 2000;
    /** The limit on all blocks together is not documented; messages are reported to fail from about 13,200. */
    private static final int MESSAGE_BYTES = 12_000;
    /** At three bytes each, this stays under the 4,000 bytes that an edit takes. */
    private static final int FALLBACK = 1200;

    private static final int LEAST_ROOM = 200;

    private final ArrayNode blocks = Json.array();
    /** The length of one section. */
    private final int room;

    private SlackMessage(int room) {
        this.room = room;
    }

    /**
     * @param acknowledged whether news of the incident should still show it as acknowledged
     * @param buttons whether anything listens for clicks
     */
    static ObjectNode full(Notification notification, boolean acknowledged, boolean buttons) {
        Page page = Page.of(notification);
        String status = acknowledged ? "👀 ACKNOWLEDGED" : icon(notification) + " " + page.status();
        return fitted(page, message -> {
            message.block("header").set("text", plain(status + " · " + page.monitor(), HEADER));
            message.paragraph(page.summary());
            message.paragraph(page.description());
            message.facts(page.facts());
            message.items(page.items());
            page.tables().forEach(message::table);
            message.links(page.links());
            if (buttons) {
                message.buttons(notification, acknowledged);
            }
        });
    }

    static ArrayNode withButtonsReplaced(JsonNode blocks, String text) {
        var message = new SlackMessage(SECTION);
        for (JsonNode block : blocks) {
            if (!block.path("type").asText().equals("actions")) {
                message.blocks.add(block);
            }
        }
        message.paragraph(text);
        return message.blocks;
    }

    /** For a reply, under a message that has the rest. */
    static ObjectNode brief(Notification notification) {
        Page page = Page.of(notification);
        return fitted(page, message -> {
            message.paragraph(icon(notification) + " " + page.headline());
            message.items(page.items());
        });
    }

    /** Halves the room of each section until the whole fits. */
    private static ObjectNode fitted(Page page, Consumer<SlackMessage> layout) {
        for (int room = SECTION; ; room /= 2) {
            var message = new SlackMessage(room);
            layout.accept(message);
            if (room < LEAST_ROOM || message.blocks.toString().getBytes(UTF_8).length <= MESSAGE_BYTES) {
                return message.with(page.headline());
            }
        }
    }

    private static String icon(Notification notification) {
        return switch (notification.event()) {
            case RESOLVE -> "✅";
            case REPORT -> "📊";
            default ->
                switch (notification.severity()) {
                    case CRITICAL -> "🔴";
                    case WARNING -> "🟠";
                    case INFO -> "🔵";
                };
        };
    }

    private ObjectNode with(String fallback) {
        return Json.object()
                .put("text", escaped(fallback, FALLBACK))
                .put("mrkdwn", false)
                .put("parse", "none")
                .put("unfurl_links", false)
                .put("unfurl_media", false)
                .set("blocks", blocks);
    }

    private ObjectNode block(String type) {
        return blocks.addObject().put("type", type);
    }

    private void paragraph(String text) {
        if (!text.isEmpty()) {
            block("section").set("text", plain(text, room));
        }
    }

    private void facts(List<Fact> facts) {
        for (int from = 0; from < facts.size(); from += FIELDS) {
            ArrayNode fields = block("section").putArray("fields");
            facts.stream()
                    .skip(from)
                    .limit(FIELDS)
                    .forEach(fact -> fields.add(plain(fact.name() + ": " + fact.value(), room / 4)));
        }
    }

    /** Each line gets an equal share, so that the last, "and N more", is never the one cut. */
    private void items(List<String> items) {
        if (!items.isEmpty()) {
            String lines = items.stream()
                    .map(item -> escaped("• " + item, room / items.size() - 1))
                    .collect(Collectors.joining("\n"));
            block("section").set("text", plainEscaped(lines));
        }
    }

    private void table(Excerpt table) {
        Excerpt shown = table;
        while (shown.rows().size() > 1 && escape(shown.text()).length() > room - 8) {
            shown = shown.withoutLastRow();
        }
        block("context").putArray("elements").add(plain(shown.caption(), room));
        if (!shown.text().isBlank()) {
            // Nothing escapes a backtick, and three would end the code block.
            block("section")
                    .set("text", markdown("```\n" + escaped(shown.text().replace('`', 'ˋ'), room - 8) + "\n```"));
        }
    }

    private void links(List<Link> links) {
        ArrayNode elements = Json.array();
        for (Link link : links) {
            String text = "<" + escape(link.url()).replace("|", "%7C") + "|" + escape(link.text()) + ">";
            elements.add(text.length() <= room ? markdown(text) : plain(link.text() + ": " + link.url(), room));
        }
        if (!elements.isEmpty()) {
            block("context").set("elements", elements);
        }
    }

    /** People often see that an alarm was false only after it has resolved, so that button stays. */
    private void buttons(Notification notification, boolean acknowledged) {
        List<Button> offered = switch (notification.event()) {
            case REPORT -> List.of();
            case RESOLVE -> List.of(Button.FALSE_ALARM);
            default -> acknowledged ? List.of(Button.SILENCE, Button.FALSE_ALARM) : List.of(Button.values());
        };
        String value = Click.valueFor(notification);
        if (!offered.isEmpty() && value.length() <= BUTTON_VALUE) {
            ArrayNode elements = block("actions").putArray("elements");
            for (Button button : offered) {
                ObjectNode element = elements.addObject()
                        .put("type", "button")
                        .put("action_id", Text.lowerCase(button))
                        .put("value", value);
                element.set("text", plainEscaped(button.label));
                if (button == Button.ACKNOWLEDGE) {
                    element.put("style", "primary");
                }
            }
        }
    }

    private static ObjectNode plain(String text, int max) {
        return plainEscaped(escaped(text, max));
    }

    private static ObjectNode plainEscaped(String text) {
        return Json.object().put("type", "plain_text").put("text", text).put("emoji", false);
    }

    private static ObjectNode markdown(String text) {
        return Json.object().put("type", "mrkdwn").put("text", text).put("verbatim", true);
    }

    /** Shortens before escaping, so that no entity is cut in two. */
    private static String escaped(String text, int max) {
        String result = escape(Text.shorten(text, max));
        for (int length = max; result.length() > max; ) {
            length = length * 9 / 10;
            result = escape(Text.shorten(text, length));
        }
        return result;
    }

    static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
