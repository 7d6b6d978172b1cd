package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.querying.estimate.DryRun;
import dev.belfry.engine.querying.estimate.Estimate;
import dev.belfry.engine.querying.estimate.SourcePlan;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The SQL that monitors send, and what it costs, worked out without asking any source. */
public final class Plans {
    private record Known(MonitorIndex monitorIndex, Estimate estimate) {}

    private final Sources sources;
    private final JavaPredicates java;
    private final InstantSource clock;
    /** By the teams whose monitors they are of. */
    private final Map<List<String>, Known> known = new HashMap<>();

    public Plans(Sources sources, JavaPredicates java, InstantSource clock) {
        this.sources = sources;
        this.java = java;
        this.clock = clock;
    }

    /** What it would send by itself. With others on its table, it may share a statement. */
    public List<String> sql(Monitor monitor) {
        return new DryRun(sources, java)
                .preview(List.of(monitor), monitor.schedule().latest(clock.instant()), false).statements().stream()
                        .map(Statement::sql)
                        .toList();
    }

    /** Of all that is in force and that the caller sees, and kept until that changes. */
    public synchronized Estimate estimate(Visibility visibility) {
        MonitorIndex monitors = visibility.monitors();
        List<String> teams = List.copyOf(visibility.caller().teams());
        Known last = known.get(teams);
        if (last == null || !last.monitorIndex().equals(monitors)) {
            Instant now = clock.instant();
            last = new Known(
                    monitors,
                    Estimate.of(
                            monitors.all(),
                            visibility.families(),
                            sources,
                            java,
                            now,
                            SourcePlan.Pricing.usual(now),
                            false));
            known.put(teams, last);
        }
        return last.estimate();
    }
}
