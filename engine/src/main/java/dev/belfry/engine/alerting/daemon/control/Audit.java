package dev.belfry.engine.alerting.daemon.control;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.store.history.AuditEntry;
import dev.belfry.engine.alerting.store.history.AuditLog;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.alerting.store.outbox.Delivery;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes one caller's acts into the audit trail. Call it within the transaction of the act. */
public record Audit(Visibility visibility, AuditLog log, InstantSource clock) {
    private static final int MOST_KEYS_NAMED = 5;

    /** One entry for each monitor and team, so that no team reads of another's alerts. */
    public void ofAlerts(String by, String action, List<Alert> alerts) {
        Lists.grouped(alerts, alert -> ownerOf(alert.monitor().name(), alert.fullKey()))
                .forEach((owner, own) -> {
                    List<String> keys = own.stream()
                            .map(Alert::fullKey)
                            .filter(key -> !key.isEmpty())
                            .map(key -> "[" + key + "]")
                            .toList();
                    String named = keys.isEmpty() ? "" : " " + Words.listed(keys, MOST_KEYS_NAMED);
                    add(by, action, owner.monitor() + named, teams(owner.team()));
                });
    }

    void ofFirings(String by, String action, List<Firing> firings) {
        Lists.grouped(firings, firing -> ownerOf(firing.monitor(), firing.key()))
                .forEach((owner, own) -> add(
                        by,
                        action,
                        Words.count(own.size(), "incident") + " of " + owner.monitor(),
                        teams(owner.team())));
    }

    void ofSilence(String by, String action, Silence silence, String detail) {
        Selector selector = silence.selector();
        add(
                by,
                action,
                selector + detail,
                selector.teams() == null ? visibility.teamsUnder(selector) : selector.teams());
    }

    void ofDelivery(String by, String action, Delivery delivery) {
        String subject = "notification %s of %s to %s";
        add(
                by,
                action,
                subject.formatted(delivery.id(), delivery.notification().monitor(), delivery.to()),
                teams(delivery.team()));
    }

    void add(String by, String action, String subject, Set<String> teams) {
        log.add(List.of(new AuditEntry(clock.instant(), by, visibility.caller().via(), action, subject, teams)));
    }

    private record Owner(String monitor, @Nullable String team) {}

    private Owner ownerOf(String monitor, Key fullKey) {
        return new Owner(monitor, visibility.teamOf(monitor, fullKey));
    }

    private static Set<String> teams(@Nullable String team) {
        return team == null ? Set.of() : Set.of(team);
    }
}
