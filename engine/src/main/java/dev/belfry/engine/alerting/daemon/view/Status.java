package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.outbox.Backlog;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The health of everything that alerts depend on.
 *
 * @param failing monitors whose own SQL or Java fails
 * @param delayed monitors that wait for a locked table, and do not count as broken yet
 * @param ruleErrors the mistakes in rule files that are running on their last good version, or not at all
 */
public record Status(
        int monitors,
        List<SourceHealth> sources,
        List<Backlog> destinations,
        List<Failing> failing,
        List<Failing> delayed,
        List<String> ruleErrors,
        List<Late> late) {

    /** The monitors of one name and source whose rows come late, and by how much past their {@code lag}. */
    public record Late(String monitor, String source, long seconds) {}

    /** @param error set while the source does not answer */
    public record SourceHealth(
            String name,
            int monitors,
            @Nullable Instant evaluatedAt,
            @Nullable String error) {}

    public record Failing(String monitor, String source, Key key, String cause) {
        public MonitorId id() {
            return new MonitorId(monitor, source, key);
        }
    }

    /** All but the destinations is known without the database. */
    static Status of(Visibility visibility, State state, List<Backlog> destinations) {
        MonitorIndex monitors = visibility.monitors();
        Map<MonitorId, Run> runs = state.alertState().runs().committed();
        List<SourceHealth> sources = visibility.sources().stream()
                .map(name -> health(name, monitors.on(name), state.alertState()))
                .toList();
        List<Failing> failing = new ArrayList<>();
        List<Failing> delayed = new ArrayList<>();
        for (Monitor monitor : monitors.all()) {
            Run run = runs.get(monitor.id());
            Run.Failure failure = run == null ? null : run.failure();
            if (failure != null && !failure.sourceDown()) {
                (failure.isPassing() ? delayed : failing)
                        .add(new Failing(
                                monitor.name(), monitor.source(), monitor.id().instance(), failure.cause()));
            }
        }
        visibility
                .badRows()
                .forEach((id, cause) -> failing.add(new Failing(id.name(), id.source(), id.instance(), cause)));
        List<String> ruleErrors = state.rules().errors().entrySet().stream()
                .filter(file -> visibility.seesFile(file.getKey()))
                .flatMap(file -> file.getValue().lines())
                .toList();
        List<Late> late =
                Lists.grouped(monitors.all(), monitor -> List.of(monitor.name(), monitor.source())).values().stream()
                        .map(same -> new Late(
                                same.get(0).name(),
                                same.get(0).source(),
                                Collections.max(Lists.mapped(same, state.alertState()::lateness))
                                        .toSeconds()))
                        .filter(each -> each.seconds() > 0)
                        .toList();
        return new Status(monitors.all().size(), sources, destinations, failing, delayed, ruleErrors, late);
    }

    /** Whether some breach could be going unseen or untold. */
    public boolean anyBroken() {
        return broken() > 0;
    }

    public long broken() {
        return failing.size()
                + ruleErrors.size()
                + sources.stream().filter(source -> source.error() != null).count();
    }

    /** Not every evaluation asks the source, so while its alert is open a later success does not clear the cause. */
    private static SourceHealth health(String name, List<Monitor> monitors, AlertState alertState) {
        List<Run> runs = alertState.runsOf(monitors).toList();
        Instant latest =
                runs.stream().map(Run::at).max(Comparator.naturalOrder()).orElse(null);
        boolean down = alertState.alertsOf(Fault.SOURCE_DOWN.monitorName()).alerts().stream()
                .anyMatch(alert -> alert.monitor().source().equals(name));
        String error = runs.stream()
                .filter(run -> down && run.failure() != null && run.failure().sourceDown())
                .max(Comparator.comparing(Run::at))
                .map(Run::failure)
                .map(Run.Failure::cause)
                .orElse(null);
        return new SourceHealth(name, monitors.size(), latest, error);
    }
}
