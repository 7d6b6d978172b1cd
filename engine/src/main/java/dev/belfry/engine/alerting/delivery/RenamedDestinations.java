package dev.belfry.engine.alerting.delivery;

import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.model.Recipient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Hands what is queued for closed incidents to a destination's new name. The alert logic does so for open ones. */
final class RenamedDestinations {
    private RenamedDestinations() {}

    /** @param latest by name, the present destinations and the last settings of those that are gone */
    static void follow(
            StateDatabase database, Collection<DestinationConfig> present, Map<String, DestinationConfig> latest) {
        var outbox = new Outbox(database);
        var audiences = new Audiences(latest);
        for (DestinationConfig gone : latest.values()) {
            if (present.stream().anyMatch(one -> one.name().equals(gone.name()))) {
                continue;
            }
            database.change(handle -> {
                List<Effects.Readdressed> moved = new ArrayList<>();
                for (Outbox.Closed closed : outbox.closedButQueued(handle, gone.name())) {
                    boolean byFormerSettings = closed.route() != null
                            && !closed.route().equals(gone.name())
                            && !closed.route().equals(Destinations.route(gone));
                    present.stream()
                            .filter(one -> one.type() == gone.type())
                            .map(one -> new Recipient(one.name(), closed.to().address()))
                            .filter(to -> audiences.of(to).equals(audiences.of(closed.to())))
                            .findFirst()
                            .ifPresent(to -> moved.add(
                                    new Effects.Readdressed(closed.incident(), closed.to(), to, byFormerSettings)));
                }
                outbox.readdress(handle, moved);
            });
        }
    }
}
