package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Monitors of one name, added up over their sources and instances.
 *
 * @param first the one whose rule is shown for all of them
 * @param open how many alerts are open under the name
 * @param lateness how late their rows have lately come, past {@code lag}
 * @param failures the causes, each once, of those that cannot be evaluated
 */
public record MonitorView(
        Monitor first,
        List<String> sources,
        int instances,
        long keys,
        int open,
        @Nullable Instant ranAt,
        Duration lateness,
        List<String> failures) {

    static MonitorView of(AlertState alertState, List<Monitor> named) {
        Monitor first = named.get(0);
        List<Run> runs = alertState.runsOf(named).toList();
        return new MonitorView(
                first,
                named.stream().map(Monitor::source).distinct().toList(),
                named.size(),
                runs.stream().mapToLong(Run::keys).sum(),
                alertState.alertsOf(first.name()).alerts().size(),
                runs.stream().map(Run::at).max(Comparator.naturalOrder()).orElse(null),
                Collections.max(Lists.mapped(named, alertState::lateness)),
                runs.stream()
                        .flatMap(run -> Stream.ofNullable(run.failure()))
                        .map(Run.Failure::cause)
                        .distinct()
                        .toList());
    }
}
