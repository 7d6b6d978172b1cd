package dev.belfry.engine.interfaces.cli.operating;

import dev.belfry.engine.alerting.delivery.Destinations;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.SendResult;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.yaml.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

public final class NotifyCommand implements Subcommand {
    private static final String SUMMARY = "Test notification from Belfry; nothing is wrong";

    record Sent(
            Recipient destination,
            String event,
            boolean delivered,
            @Nullable String cause) {
        String inWords() {
            return destination + ": " + event + (delivered ? " delivered" : " failed: " + cause);
        }
    }

    @Parameters(paramLabel = "DESTINATION", description = "Its name, or name:address as in a rule's `who`.")
    String destination = "";

    @Option(names = "--severity", paramLabel = "LEVEL", description = "info, warning or critical (default).")
    Notification.Level severity = Notification.Level.CRITICAL;

    private final String incident = "belfry-test-" + UUID.randomUUID();

    @Override
    public Exit run(Context context) {
        Recipient recipient = Recipient.parse(destination);
        DestinationConfig config = CommandException.orBadUsage(() -> Spelling.lookUp(
                "destination", recipient.destination(), context.config().destinations()));
        Instant now = context.clock().instant();
        List<Sent> sent = new ArrayList<>();
        try (Notifier notifier = Destinations.open(config)) {
            SendResult trigger = notifier.send(notification(Event.TRIGGER, SUMMARY, now), recipient.address(), null);
            sent.add(sent(recipient, "trigger", trigger));
            if (trigger instanceof SendResult.Delivered delivered) {
                Notification resolve = notification(Event.RESOLVE, "Resolved: " + SUMMARY, now);
                sent.add(sent(recipient, "resolve", notifier.send(resolve, recipient.address(), delivered.receipt())));
            }
        }
        context.show(sent, terminal -> sent.forEach(one -> terminal.print(one.inWords())));
        return Exit.of(!sent.stream().allMatch(Sent::delivered), false);
    }

    private Notification notification(Event event, String summary, Instant now) {
        return new Notification(
                event,
                incident,
                incident,
                severity,
                "belfry-test",
                "belfry",
                summary,
                "Someone ran `belfry notify` to see that this destination works.",
                now,
                now,
                List.of(),
                Map.of(),
                List.of(),
                0,
                List.of(),
                List.of());
    }

    private static Sent sent(Recipient recipient, String event, SendResult result) {
        return new Sent(
                recipient, event, result.failure().isEmpty(), result.failure().orElse(null));
    }
}
