package dev.belfry.engine.alerting.replay;

import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.replay.Outcome.Firing;
import dev.belfry.engine.alerting.replay.Outcome.Messages;
import dev.belfry.notifiers.Notification;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Severity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the incidents and the messages of some monitors from the steps of a replay. */
public final class Tally {
    private record MonitorRecipient(String monitor, Recipient to) {}

    private final Set<String> monitors;
    private final Map<String, Firing> open = new LinkedHashMap<>();
    private final List<Firing> closed = new ArrayList<>();
    private final Map<MonitorRecipient, Messages> messages = new LinkedHashMap<>();

    public Tally(Set<String> monitors) {
        this.monitors = monitors;
    }

    public void add(Effects effects) {
        for (TimelineEntry entry : effects.timeline()) {
            if (monitors.contains(entry.monitor()) && entry.alert() != null && entry.severity() != null) {
                add(entry, entry.alert(), entry.severity());
            }
        }
        for (Effects.Notice notice : effects.notices()) {
            if (monitors.contains(notice.notification().monitor())) {
                add(notice);
            }
        }
    }

    public List<Firing> incidents() {
        return Stream.concat(closed.stream(), open.values().stream())
                .sorted(Comparator.comparing(Firing::opened)
                        .thenComparing(Firing::monitor)
                        .thenComparing(Firing::source)
                        .thenComparing(incident -> incident.key().toString()))
                .toList();
    }

    public List<Messages> messages() {
        return List.copyOf(messages.values());
    }

    private void add(TimelineEntry entry, String alert, Severity severity) {
        Firing before = open.get(alert);
        if (entry.kind() == TimelineEntry.Kind.FIRED) {
            open.put(
                    alert,
                    new Firing(entry.monitor(), entry.source(), entry.key(), severity, entry.at(), null, entry.text()));
        } else if (before != null && entry.kind() == TimelineEntry.Kind.ROSE && severity.exceeds(before.severity())) {
            open.put(alert, changed(before, severity, null));
        } else if (before != null
                && entry.kind() == TimelineEntry.Kind.FOLDED
                && !before.message().contains(entry.text())) {
            open.put(
                    alert,
                    new Firing(
                            before.monitor(),
                            before.source(),
                            before.key(),
                            before.severity(),
                            before.opened(),
                            null,
                            before.message() + "; " + entry.text()));
        } else if (before != null && entry.kind() == TimelineEntry.Kind.RESOLVED) {
            open.remove(alert);
            closed.add(changed(before, before.severity(), entry.at()));
        }
    }

    private void add(Effects.Notice notice) {
        String monitor = notice.notification().monitor();
        int pages = notice.notification().event() == Notification.Event.TRIGGER ? 1 : 0;
        messages.merge(
                new MonitorRecipient(monitor, notice.to()),
                new Messages(monitor, notice.to(), pages, 1 - pages),
                (a, b) -> new Messages(monitor, notice.to(), a.pages() + b.pages(), a.others() + b.others()));
    }

    private static Firing changed(Firing before, Severity severity, @Nullable Instant closed) {
        return new Firing(
                before.monitor(), before.source(), before.key(), severity, before.opened(), closed, before.message());
    }
}
