package dev.belfry.notifiers.msteams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Fact;
import dev.belfry.notifiers.Notification.Link;
import dev.belfry.notifiers.json.Json;
import dev.belfry.notifiers.text.Excerpt;
import dev.belfry.notifiers.text.Page;
import dev.belfry.notifiers.text.Text;

/** A page as an Adaptive Card. All text is in text runs, because text blocks and fact sets read Markdown. */
final class AdaptiveCard {
    /** Teams takes about 28 KB, less in practice, and drops a larger card after it has answered 202. */
    static final int MESSAGE_BYTES = 20_000;

    private static final int MOST_ROOM = 2048;
    private static final int LEAST_ROOM = 32;

    private final ArrayNode body = Json.array();
    /** The length of one text. */
    private final int room;

    private AdaptiveCard(int room) {
        this.room = room;
    }

    /** Halves the room of each text until the whole fits. */
    static byte[] message(Notification notification) {
        Page page = Page.of(notification);
        for (int room = MOST_ROOM; ; room /= 2) {
            ObjectNode message = Json.object().put("type", "message");
            message.putArray("attachments")
                    .addObject()
                    .put("contentType", "application/vnd.microsoft.card.adaptive")
                    .putNull("contentUrl")
                    .set("content", new AdaptiveCard(room).content(page, colour(notification)));
            byte[] bytes = message.toString().getBytes(UTF_8);
            if (bytes.length <= MESSAGE_BYTES || room <= LEAST_ROOM) {
                return bytes;
            }
        }
    }

    private ObjectNode content(Page page, String colour) {
        run(line("None"), page.status() + " · " + page.monitor(), MOST_ROOM)
                .put("weight", "Bolder")
                .put("color", colour);
        run(line("Small"), page.summary(), MOST_ROOM).put("size", "Medium");
        if (!page.description().isEmpty()) {
            run(line("Default"), page.description(), room);
        }
        for (Fact fact : page.facts()) {
            ArrayNode line = line("Small");
            run(line, fact.name() + ": ", room).put("isSubtle", true);
            run(line, fact.value(), room);
        }
        page.items().forEach(item -> run(line("Small"), "• " + item, room));
        for (Excerpt table : page.tables()) {
            run(line("Medium"), table.caption(), room).put("weight", "Bolder");
            run(line("Small"), String.join("\n", table.sentences()), room * 4).put("size", "Small");
        }
        ObjectNode card = Json.object()
                .put("$schema", "http://adaptivecards.io/schemas/adaptive-card.json")
                .put("type", "AdaptiveCard")
                .put("version", "1.4");
        card.putObject("msteams").put("width", "Full");
        card.set("body", body);
        ArrayNode actions = card.putArray("actions");
        for (Link link : page.links()) {
            // A cut address leads nowhere, so one that is too long is left out.
            if (link.url().length() <= room * 4) {
                actions.addObject()
                        .put("type", "Action.OpenUrl")
                        .put("title", Text.shorten(link.text(), room))
                        .put("url", link.url());
            }
        }
        return card;
    }

    private ArrayNode line(String spacing) {
        return body.addObject()
                .put("type", "RichTextBlock")
                .put("spacing", spacing)
                .putArray("inlines");
    }

    /** Even a text run expands {{DATE(...)}} and {{TIME(...)}}. */
    private static ObjectNode run(ArrayNode line, String text, int max) {
        String shown = Text.shorten(text.replaceAll("\\{\\{(?=DATE|TIME)", "{ {"), max);
        return line.addObject().put("type", "TextRun").put("text", shown.isEmpty() ? " " : shown);
    }

    private static String colour(Notification notification) {
        return switch (notification.event()) {
            case RESOLVE -> "Good";
            case REPORT -> "Default";
            default ->
                switch (notification.severity()) {
                    case CRITICAL -> "Attention";
                    case WARNING -> "Warning";
                    case INFO -> "Accent";
                };
        };
    }
}
