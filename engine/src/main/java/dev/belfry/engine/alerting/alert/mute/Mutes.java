package dev.belfry.engine.alerting.alert.mute;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.Mute;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.alert.step.Confirmation;
import dev.belfry.engine.alerting.alert.step.KeyIndex;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.text.Globs;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The mutes that people order: silences, maintenance windows and calendars. Made for one step. */
final class Mutes {
    private static final Comparator<Mute> BY_END = Comparator.comparing(mute -> Objects.requireNonNull(mute.until()));

    private final StepContext context;
    private final Map<List<Object>, KeyIndex<Silence>> silences = new HashMap<>();
    private final Map<String, Optional<Mute>> windows = new HashMap<>();
    private final Confirmation confirmation;
    private @Nullable List<Silence> active;

    Mutes(StepContext context, Confirmation confirmation) {
        this.confirmation = confirmation;
        this.context = context;
    }

    Optional<Mute> of(Alert alert) {
        return of(alert.monitor(), alert.fullKey())
                .or(() -> ofBrokenMonitors(alert))
                .or(() -> confirmation.untilNextRun(alert));
    }

    private Optional<Mute> of(MonitorId id, Key key) {
        return silence(id, key)
                .or(() -> windows.computeIfAbsent(id.name(), this::maintenance))
                .or(() -> dayOff(id));
    }

    /** Whoever mutes monitors for a migration does not want to hear that their table is missing either. */
    private Optional<Mute> ofBrokenMonitors(Alert alert) {
        if (!alert.monitor().name().equals(Fault.MONITOR_BROKEN.monitorName())) {
            return Optional.empty();
        }
        List<Monitor> monitors = confirmation.deciding(alert);
        List<Mute> mutes = monitors.stream()
                .flatMap(monitor -> of(monitor.id(), monitor.id().instance()).stream())
                .toList();
        return mutes.size() < monitors.size()
                ? Optional.empty()
                : mutes.stream().min(BY_END);
    }

    private Optional<Mute> silence(MonitorId id, Key key) {
        if (active().isEmpty()) {
            return Optional.empty();
        }
        return silences.computeIfAbsent(
                        List.of(id.name(), key.names()),
                        unused -> new KeyIndex<>(
                                activeFor(id.name()),
                                silence -> silence.selector().key(),
                                key))
                .agreeingWith(key)
                .filter(silence -> silence.selector().matches(id, key, context.monitorIndex()))
                .max(Comparator.comparing(Silence::until).thenComparing(Silence::id))
                .map(silence -> new Mute(
                        Mute.Kind.SILENCE,
                        "silenced by " + silence.author() + " (" + silence.reason() + ")",
                        silence.until()));
    }

    private List<Silence> activeFor(String monitor) {
        return active().stream()
                .filter(silence -> Globs.matches(silence.selector().monitor(), monitor))
                .toList();
    }

    private List<Silence> active() {
        if (active == null) {
            active = context.alertState().silences().all().values().stream()
                    .filter(silence -> silence.isActive(context.now()))
                    .toList();
        }
        return active;
    }

    private Optional<Mute> maintenance(String monitor) {
        return context.config().maintenance().stream()
                .flatMap(window -> window.endIfOpen(monitor, context.now()).stream())
                .max(Comparator.naturalOrder())
                .map(end -> new Mute(Mute.Kind.MAINTENANCE, "in a maintenance window", end));
    }

    private Optional<Mute> dayOff(MonitorId id) {
        Monitor monitor = context.monitor(id);
        if (monitor == null || monitor.what().appliesCalendar()) {
            return Optional.empty();
        }
        LocalDate today = LocalDate.ofInstant(context.now(), monitor.timezone());
        return Optional.ofNullable(monitor.calendar())
                .filter(calendar -> !calendar.includes(today))
                .map(calendar -> new Mute(
                        Mute.Kind.CALENDAR,
                        "today is outside the calendar " + calendar.name(),
                        today.plusDays(1).atStartOfDay(monitor.timezone()).toInstant()));
    }
}
