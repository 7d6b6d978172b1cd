package dev.belfry.engine.alerting.alert.mute;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Mute;
import dev.belfry.engine.alerting.alert.step.Confirmation;
import dev.belfry.engine.alerting.alert.step.KeyIndex;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the parents that {@code depends_on} gives an alert, without comparing every child with every parent. */
final class Dependencies {
    private final StepContext context;
    private final Confirmation confirmation;
    private final Parents parents;
    private final Map<List<Object>, KeyIndex<Parents.Known>> known = new HashMap<>();
    private final Map<List<Object>, KeyIndex<Monitor>> instances = new HashMap<>();

    Dependencies(StepContext context, Confirmation confirmation, Parents parents) {
        this.context = context;
        this.confirmation = confirmation;
        this.parents = parents;
    }

    Optional<Mute> mute(Alert child, List<Lifecycle.Dependency> dependencies) {
        if (dependencies.isEmpty()) {
            return Optional.empty();
        }
        return dependencies.stream()
                .flatMap(dependency -> byFiringParent(child, dependency))
                .findFirst()
                .or(() -> dependencies.stream()
                        .flatMap(dependency -> awaited(child, dependency))
                        .findFirst());
    }

    private Stream<Mute> byFiringParent(Alert child, Lifecycle.Dependency dependency) {
        Key key = keyToMatch(child, dependency);
        return known.computeIfAbsent(
                        List.of(dependency.monitor(), key.names()),
                        unused -> new KeyIndex<>(
                                parents.knownOf(dependency.monitor()),
                                parent -> parent.alert().fullKey(),
                                key))
                .agreeingWith(key)
                .filter(parent -> concerns(parent.alert(), child, dependency))
                .map(parent -> parents.mute(
                        parent,
                        child,
                        Mute.Kind.DEPENDENCY,
                        "it depends on " + parents.titleFor(child, parent.alert()) + ", which is firing"))
                .filter(Optional::isPresent)
                .limit(1)
                .map(Optional::orElseThrow);
    }

    private boolean concerns(Alert parent, Alert child, Lifecycle.Dependency dependency) {
        Key key = parent.fullKey();
        return !child.severity().exceeds(parent.severity())
                && key.includes(dependency.key())
                && dependency.links(key.names(), child.fullKey().names())
                && speaksFor(parent.monitor(), child);
    }

    private static Key keyToMatch(Alert child, Lifecycle.Dependency dependency) {
        return dependency.anyKey() ? Key.EMPTY : child.fullKey().with(dependency.key());
    }

    /** A parent that was due no later than the child, and has not answered yet, may be about to fire. */
    private Stream<Mute> awaited(Alert child, Lifecycle.Dependency dependency) {
        Instant raisedAt = child.page().raisedAt();
        if (!context.now().isBefore(raisedAt.plus(StepContext.PATIENCE))) {
            return Stream.empty();
        }
        return instancesOf(child, dependency)
                .flatMap(monitor -> Stream.ofNullable(confirmation.awaitScheduled(monitor, raisedAt)))
                .map(until -> new Mute(Mute.Kind.WAITING, "waiting for the result of " + dependency.monitor(), until));
    }

    private Stream<Monitor> instancesOf(Alert child, Lifecycle.Dependency dependency) {
        Key key = keyToMatch(child, dependency);
        return instances
                .computeIfAbsent(
                        List.of(dependency.monitor(), key.names()),
                        unused -> new KeyIndex<>(
                                context.monitorIndex().named(dependency.monitor()),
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
