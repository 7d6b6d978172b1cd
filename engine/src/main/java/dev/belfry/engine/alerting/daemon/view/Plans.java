package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.querying.estimate.DryRun;
import dev.belfry.engine.querying.estimate.Estimate;
import dev.belfry.engine.querying.estimate.SourcePlan;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.support.Caches;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The SQL that monitors send, and what it costs, worked out without asking any source. */
public final class Plans {
    private final Engine engine;
    private final JavaPredicates java;
    private final Map<MonitorIndex, Estimate> estimates = Caches.whileKeyLives();

    public Plans(Engine engine) {
        this.engine = engine;
        this.java = new JavaPredicates(engine.config().plugins());
    }

    /** What it would send by itself. With others on its table, it may share a statement. */
    public List<String> sql(Monitor monitor) {
        DryRun.Preview preview = new DryRun(engine.sources(), java)
                .preview(List.of(monitor), monitor.schedule().latest(engine.now()), false);
        return Lists.mapped(preview.statements(), Statement::sql);
    }

    /** Of all that is in force and that the caller sees. It is kept until that changes, without its statements. */
    public Estimate estimate(Visibility visibility) {
        return estimates.computeIfAbsent(visibility.monitors(), monitors -> {
            Instant now = engine.now();
            SourcePlan.Pricing pricing = SourcePlan.Pricing.usual(now);
            Estimate whole =
                    Estimate.of(monitors.all(), visibility.families(), engine.sources(), java, now, pricing, false);
            return new Estimate(Lists.mapped(whole.plans(), Plans::withoutStatements), whole.failures());
        });
    }

    private static SourcePlan withoutStatements(SourcePlan plan) {
        return new SourcePlan(plan.source(), plan.statementsPerDay(), List.of(), plan.warehouse(), null);
    }
}
