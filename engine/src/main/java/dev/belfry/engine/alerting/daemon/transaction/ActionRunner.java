package dev.belfry.engine.alerting.daemon.transaction;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.alert.Mute;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.notifiers.Notifier;
import dev.belfry.rules.config.Action;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.destinations.Settings;
import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.sql.SqlVariables;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the actions that the alert machine has started. An attempt is stored before it gets here, so none runs twice. */
public final class ActionRunner {

    private record Ended(Effects.Attempt attempt, @Nullable String failure) {}

    private final Queue<Ended> ended = new ConcurrentLinkedQueue<>();
    private final Config config;
    private final AlertState alertState;
    private final Sources sources;
    private final Function<DestinationConfig, Notifier> notifiers;

    public ActionRunner(
            Config config, AlertState alertState, Sources sources, Function<DestinationConfig, Notifier> notifiers) {
        this.config = config;
        this.alertState = alertState;
        this.sources = sources;
        this.notifiers = notifiers;
    }

    public void run(Effects.Attempt attempt) {
        ended.add(new Ended(
                attempt,
                isStillWanted(attempt.alert())
                        ? perform(attempt).orElse(null)
                        : "it was called off while it waited its turn"));
    }

    /** Behind a long queue, the alert may have closed, or someone may have taken it over. */
    private boolean isStillWanted(Alert then) {
        return alertState.alertsOf(then.monitor().name()).alerts().stream()
                .filter(alert -> alert.id().equals(then.id()) && alert.since().equals(then.since()))
                .anyMatch(alert -> !alert.acknowledged()
                        && (alert.hold().mute() == null || alert.hold().mute().kind() != Mute.Kind.SILENCE));
    }

    /** All in one step, since each step rewrites all of a monitor's alerts. They are kept until they are stored. */
    public void recordEnded(AlertTransactions transactions) {
        List<Ended> all = List.copyOf(ended);
        if (!all.isEmpty()) {
            transactions.step(machine -> all.forEach(one -> machine.attemptEnded(one.attempt(), one.failure())));
            all.forEach(one -> ended.remove());
        }
    }

    /** @return why it failed, if it did */
    private Optional<String> perform(Effects.Attempt attempt) {
        try {
            Action action = Objects.requireNonNull(config.actions().get(attempt.action()));
            if (action instanceof Action.Sql statement) {
                Source source = sources.get(statement.source());
                source.execute(SqlVariables.fill(
                        source.dialect().syntax(),
                        statement.sql(),
                        attempt.alert().fullKey().asMap()));
                return Optional.empty();
            }
            return post(attempt, ((Action.Http) action).webhook().get());
        } catch (RuntimeException e) {
            return Optional.of(config.scrub(String.valueOf(e.getMessage())));
        }
    }

    private Optional<String> post(Effects.Attempt attempt, Settings webhook) {
        var target = new DestinationConfig(
                attempt.action(), DestinationConfig.Type.WEBHOOK, null, List.of(), Deferred.of(webhook));
        try (Notifier notifier = notifiers.apply(target)) {
            return notifier.send(attempt.notification(), null, null).failure();
        }
    }
}
