package dev.belfry.engine.alerting.daemon.control;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.text.Globs;
import dev.belfry.rules.yaml.Spelling;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Refuses a selector with a slip in it, since a silence that matches nothing would seem to work. */
record SelectorCheck(Visibility visibility, AlertState alertState) {
    void require(Selector selector) {
        visibility.requireKnown(selector.monitor());
        List<String> sources = visibility.sources();
        String source = selector.source();
        if (source != null && !source.isEmpty() && !sources.contains(source)) {
            throw new Refusal(Spelling.unknown("source", source, sources));
        }
        List<Monitor> monitors = visibility.monitors().all().stream()
                .filter(monitor -> Globs.matches(selector.monitor(), monitor.name()))
                .toList();
        if (monitors.isEmpty()) {
            return;
        }
        var labels = selector.labels().entrySet();
        if (monitors.stream()
                .noneMatch(monitor -> monitor.wording().labels().entrySet().containsAll(labels))) {
            throw new Refusal("no such monitor has the labels " + Key.of(selector.labels()));
        }
        Set<String> names = keyNames(selector, monitors);
        for (String name : selector.key().names()) {
            if (!names.contains(name)) {
                throw new Refusal(Spelling.unknown("key", name, names));
            }
        }
    }

    /** Some criteria add names of their own to a key, which only their alerts show. */
    private Set<String> keyNames(Selector selector, List<Monitor> monitors) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Monitor monitor : monitors) {
            names.addAll(monitor.id().instance().names());
            monitor.which().by().forEach(column -> names.add(column.name()));
        }
        if (!names.containsAll(selector.key().names())) {
            alertState
                    .openAlerts()
                    .filter(alert ->
                            Globs.matches(selector.monitor(), alert.monitor().name()) && visibility.sees(alert))
                    .forEach(alert -> names.addAll(alert.fullKey().names()));
        }
        return names;
    }
}
