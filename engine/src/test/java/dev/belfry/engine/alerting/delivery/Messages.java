package dev.belfry.engine.alerting.delivery;

import dev.belfry.engine.alerting.store.outbox.Outgoing;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notification.Level;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.config.DestinationConfig.RateLimit;
import dev.belfry.rules.destinations.Settings;
import dev.belfry.rules.destinations.Webhook;
import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.model.Recipient;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Small messages and destinations for tests. */
public final class Messages {
    private Messages() {}

    public static Outgoing message(String to, Event event, String incident, Level level, Instant at) {
        Notification.Item item =
                new Notification.Item(Collections.singletonMap("tenant", null), new BigDecimal("1.50"), "too late");
        return new Outgoing(
                Recipient.parse(to),
                new Notification(
                        event,
                        incident,
                        incident,
                        level,
                        "load-late",
                        "app",
                        "load-late: 1.5 is above 1",
                        null,
                        at,
                        at,
                        List.of(),
                        Map.of(),
                        List.of(item),
                        1,
                        List.of(),
                        List.of()),
                null,
                event == Event.UPDATE || event == Event.REMINDER);
    }

    static DestinationConfig webhook(String name, String url, RateLimit limit) {
        return destination(name, DestinationConfig.Type.WEBHOOK, limit, new Webhook(new Secret(url), Map.of(), null));
    }

    static DestinationConfig destination(String name, DestinationConfig.Type type, RateLimit limit, Settings settings) {
        return new DestinationConfig(name, type, limit, List.of(), Deferred.of(settings));
    }
}
