package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.ActiveRules;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.querying.evaluate.DryRun;
import dev.belfry.engine.querying.evaluate.Estimate;
import dev.belfry.engine.querying.evaluate.SourcePlan;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The SQL that monitors send, and what it costs, worked out without asking any source. */
public final class Plans {
    private record Known(MonitorIndex monitorIndex, Estimate estimate) {}

    private final Engine engine;
    private final JavaPredicates java;
    private @Nullable Known known;

    public Plans(Engine engine) {
        this.engine = engine;
        this.java = new JavaPredicates(engine.config().plugins());
    }

    /** What it would send by itself. With others on its table, it may share a statement. */
    public List<String> sql(Monitor monitor) {
        return new DryRun(engine.sources(), java)
                .preview(List.of(monitor), monitor.schedule().latest(engine.now()), false).statements().stream()
                        .map(Statement::sql)
                        .toList();
    }

    /** Of all that is in force, and kept until that changes. */
    public synchronized Estimate estimate() {
        ActiveRules activeRules = engine.inForce();
        if (known == null || !known.monitorIndex().equals(activeRules.monitorIndex())) {
            Instant now = engine.now();
            known = new Known(
                    activeRules.monitorIndex(),
                    Estimate.of(
                            activeRules.monitorIndex().all(),
                            activeRules.rules().families(),
                            engine.sources(),
                            java,
                            now,
                            SourcePlan.Pricing.usual(now),
                            false));
        }
        return known.estimate();
    }
}
