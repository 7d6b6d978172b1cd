package dev.belfry.engine.alerting.delivery;

import dev.belfry.notifiers.text.Ids;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.model.Recipient;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Whom each destination reaches, as a digest that does not depend on its name or its passwords. */
public final class Audiences {
    private static final int DIGITS = 8;

    private final Map<String, DestinationConfig> destinations;
    private final Map<Recipient, String> known = new ConcurrentHashMap<>();

    /** @param destinations by name; for one that has been removed, its last settings */
    Audiences(Map<String, DestinationConfig> destinations) {
        this.destinations = destinations;
    }

    /** Empty for a destination that is not known. */
    public String of(Recipient recipient) {
        return known.computeIfAbsent(recipient, unused -> {
            DestinationConfig destination = destinations.get(recipient.destination());
            return destination == null ? "" : of(destination, recipient.address() != null);
        });
    }

    /** @param addressed whether an author chose the channel or the address, so that the default one plays no part */
    private static String of(DestinationConfig destination, boolean addressed) {
        String route =
                Destinations.route(destination).substring(destination.name().length());
        String audience = destination.settings().get().audience(destination.name(), route, addressed);
        return Ids.of(audience).substring(0, DIGITS);
    }
}
