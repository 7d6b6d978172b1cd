package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.time.Durations;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says in sentences where one monitor and its alerts stand. */
final class Findings {
    private static final int MOST_ALERTS = 10;

    private Findings() {}

    static List<String> of(Views views, Selector selector, List<AlertView> alerts, Instant now) {
        List<Monitor> monitors = views.monitors().named(selector.monitor()).stream()
                .filter(monitor ->
                        selector.source() == null || selector.source().equals(monitor.source()))
                .filter(monitor -> monitor.id().instance().agreesWith(selector.key()))
                .toList();
        List<String> findings = new ArrayList<>();
        if (monitors.isEmpty() && !Fault.isFault(selector.monitor())) {
            findings.add(
                    "No such monitor is in force: it is removed or disabled, its file does not load, or its for_each has no such row.");
        }
        Lists.grouped(monitors, Monitor::source)
                .values()
                .forEach(ofSource -> findings.addAll(evaluation(views, views.summary(ofSource), now)));
        if (alerts.isEmpty()) {
            findings.add("No alert is open" + (selector.key().isEmpty() ? "" : " for " + selector.key())
                    + ", so there is nothing to tell.");
        }
        alerts.stream().limit(MOST_ALERTS).map(Findings::standing).forEach(findings::add);
        folded(views, alerts).ifPresent(findings::add);
        if (alerts.size() > MOST_ALERTS) {
            findings.add("And " + (alerts.size() - MOST_ALERTS) + " more open alerts.");
        }
        return findings;
    }

    /** Only the caller's own are named. */
    private static Optional<String> folded(Views views, List<AlertView> roots) {
        Set<String> ids = roots.stream().map(AlertView::id).collect(Collectors.toSet());
        List<String> folded = views
                .open("*")
                .where(open -> ids.contains(open.alert().foldedInto()))
                .views()
                .stream()
                .map(alert -> alert.monitor() + (alert.key().isEmpty() ? "" : " [" + alert.key() + "]"))
                .toList();
        return folded.isEmpty()
                ? Optional.empty()
                : Optional.of("Its page stands for %s downstream: %s."
                        .formatted(Words.count(folded.size(), "folded alert"), Words.listed(folded, MOST_ALERTS)));
    }

    private static List<String> evaluation(Views views, MonitorView monitor, Instant now) {
        Monitor first = monitor.first();
        Instant next = first.schedule().next(now);
        String when = monitor.ranAt() == null
                ? "On source %s it has not been evaluated yet; its next scheduled run is at %s."
                        .formatted(first.source(), next)
                : "On source %s it was last evaluated at %s, and runs next at %s."
                        .formatted(first.source(), monitor.ranAt().truncatedTo(ChronoUnit.SECONDS), next);
        Stream<String> failures = monitor.failures().stream()
                .limit(MOST_ALERTS)
                .map(cause -> "It failed, which leaves its alerts as they were: " + cause);
        String late = monitor.lateness().isZero()
                ? ""
                : " Its rows have come up to " + Durations.format(monitor.lateness())
                        + " late, so each run looks that far back.";
        String unchanged = views.unchangedSince(monitor)
                .map(read -> " Its change token shows the table unchanged since it was read at "
                        + read.truncatedTo(ChronoUnit.SECONDS) + ", so the verdict came from what was read then.")
                .orElse("");
        return Stream.concat(Stream.of(when + late + unchanged), failures).toList();
    }

    private static String standing(AlertView alert) {

        String state = switch (alert.state()) {
            case PENDING -> "has not yet lasted as long as `for` asks";
            case MUTED -> "is muted: " + alert.muted();
            case ACKNOWLEDGED ->
                "was acknowledged by " + alert.acknowledgedBy() + ", which stops reminders and escalation";
            case RECOVERING -> "has recovered, and is kept open by `keep_firing_for` or `until`";
            case FIRING -> "is firing as " + alert.severity();
        };
        return "The alert%s %s. %s Last seen: %s."
                .formatted(
                        alert.key().isEmpty() ? "" : " for " + alert.key(),
                        state,
                        alert.toldInWords(),
                        alert.message());
    }
}
