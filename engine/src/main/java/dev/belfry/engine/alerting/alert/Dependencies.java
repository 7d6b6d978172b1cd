package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Schedule;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Answers {@code depends_on} for the alerts of one step, without comparing every child with every parent. */
final class Dependencies {
    private final StepContext context;
    private final Function<String, List<Alert>> alertsOf;
    private final Map<List<Object>, KeyIndex<Alert>> firing = new HashMap<>();
    private final Map<List<Object>, KeyIndex<Monitor>> instances = new HashMap<>();

    Dependencies(StepContext context, Function<String, List<Alert>> alertsOf) {
        this.context = context;
        this.alertsOf = alertsOf;
    }

    Optional<Mute> mute(Alert child, List<String> parents) {
        return parents.stream()
                .flatMap(parent -> firingParent(child, parent).stream())
                .findFirst()
                .or(() -> parents.stream()
                        .flatMap(parent -> awaited(child, parent))
                        .findFirst());
    }

    /** When the child's parents were last evaluated. */
    Optional<Instant> lastEvaluated(Alert child, List<String> parents) {
        return parents.stream()
                .flatMap(parent -> instancesOf(child, parent))
                .flatMap(parent -> Stream.ofNullable(context.alertState().runs().get(parent.id())))
                .map(Run::at)
                .max(Comparator.naturalOrder());
    }

    private Optional<Mute> firingParent(Alert child, String parent) {
        Key key = child.fullKey();
        return firing.computeIfAbsent(
                        List.of(parent, key.names()),
                        unused -> new KeyIndex<>(alertsOf.apply(parent), Alert::fullKey, key))
                .agreeingWith(key)
                .filter(alert -> alert.firing() && !child.severity().exceeds(alert.severity()))
                .filter(alert -> speaksFor(alert.monitor(), child))
                .findFirst()
                .map(alert -> new Mute(
                        Mute.Kind.DEPENDENCY, "it depends on " + MessageText.title(alert) + ", which is firing", null));
    }

    /** A parent that was due no later than the child, and has not answered yet, may be about to fire. */
    private Stream<Mute> awaited(Alert child, String parent) {
        Instant raisedAt = child.page().raisedAt();
        if (!context.now().isBefore(raisedAt.plus(StepContext.PATIENCE))) {
            return Stream.empty();
        }
        return instancesOf(child, parent).flatMap(monitor -> {
            Run run = context.alertState().runs().get(monitor.id());
            boolean startsAtOnce = run == null && monitor.schedule() instanceof Schedule.Every;
            Instant due = startsAtOnce ? raisedAt : monitor.schedule().latest(raisedAt);
            Instant giveUpAt = due.plus(StepContext.PATIENCE);
            return (run == null || run.at().isBefore(due)) && context.now().isBefore(giveUpAt)
                    ? Stream.of(new Mute(Mute.Kind.WAITING, "waiting for the result of " + parent, giveUpAt))
                    : Stream.empty();
        });
    }

    private Stream<Monitor> instancesOf(Alert child, String parent) {
        Key key = child.fullKey();
        return instances
                .computeIfAbsent(
                        List.of(parent, key.names()),
                        unused -> new KeyIndex<>(
                                context.monitorIndex().named(parent),
                                monitor -> monitor.id().instance(),
                                key))
                .agreeingWith(key)
                .filter(monitor -> speaksFor(monitor.id(), child));
    }

    /** Each source alerts on its own: where the parent also runs on the child's source, only that one counts. */
    private boolean speaksFor(MonitorId parent, Alert child) {
        String source = child.monitor().source();
        return parent.source().equals(source)
                || !context.monitorIndex().sourcesOf(parent.name()).contains(source);
    }
}
