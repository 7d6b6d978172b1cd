package dev.belfry.engine.querying.estimate;

import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.policy.ChangeTokens;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.time.Schedule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What some rules will send to each source, and what that costs.
 *
 * @param failures the monitors whose SQL cannot be made
 */
public record Estimate(List<SourcePlan> plans, List<Evaluation.Failed> failures) {
    /** @param connect whether to ask the sources for types; without it nothing is sent */
    public static Estimate of(
            Collection<Monitor> monitors,
            List<Family> families,
            Sources sources,
            JavaPredicates java,
            Instant now,
            SourcePlan.Pricing pricing,
            boolean connect) {
        Map<String, List<SourcePlan.Sent>> bySource = new TreeMap<>();
        List<Evaluation.Failed> failures = new ArrayList<>();
        DryRun dryRun = new DryRun(sources, java);
        for (List<Monitor> due : Lists.grouped(monitors, monitor -> List.of(monitor.source(), monitor.schedule()))
                .values()) {
            Schedule schedule = due.get(0).schedule();
            DryRun.Preview preview = dryRun.preview(due, schedule.next(now), connect);
            failures.addAll(preview.failures());
            preview.statements().forEach(statement -> {
                String source = statement.monitors().get(0).source();
                boolean rests = statement.monitors().stream()
                        .allMatch(monitor -> ChangeTokens.wouldRest(monitor, sources.get(source), now));
                add(bySource, source, SourcePlan.Sent.of(schedule, statement, rests));
            });
        }
        for (List<Family> sharing : Lists.grouped(
                        families, family -> List.of(family.source(), family.schedule(), family.rows()))
                .values()) {
            Family first = sharing.get(0);
            if (first.rows() instanceof Family.Queried queried) {
                add(
                        bySource,
                        queried.source(),
                        new SourcePlan.Sent(
                                first.schedule(),
                                Statement.Purpose.READ,
                                sharing.stream().map(Family::name).toList(),
                                queried.sql(),
                                false));
            }
        }
        List<SourcePlan> plans = bySource.entrySet().stream()
                .map(source -> SourcePlan.of(
                        source.getKey(),
                        source.getValue(),
                        sources.get(source.getKey()).dialect().syntax() == Syntax.SNOWFLAKE,
                        pricing))
                .toList();
        return new Estimate(plans, failures);
    }

    private static void add(Map<String, List<SourcePlan.Sent>> bySource, String source, SourcePlan.Sent sent) {
        bySource.computeIfAbsent(source, unused -> new ArrayList<>()).add(sent);
    }
}
