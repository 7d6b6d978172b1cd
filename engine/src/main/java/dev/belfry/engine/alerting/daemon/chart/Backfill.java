package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.store.DaemonSeries;
import dev.belfry.engine.querying.criteria.slo.SloDay;
import dev.belfry.engine.querying.criteria.slo.SloReport;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.learned.Snapshots;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the days of an SLO, or the periods of a baseline, anomaly or trend, from the source. */
public final class Backfill {
    private static final Duration LONGEST = Duration.ofDays(90);

    private Backfill() {}

    /** Whether the monitor's past can be read in a few statements. */
    public static boolean suits(Monitor monitor) {
        return monitor.what().scoresDays() || monitor.what().per() != null;
    }

    static List<Trace> read(Engine engine, Monitor monitor) {
        Config config = engine.config();
        Readers readers = Readers.of(new JavaPredicates(config.plugins()))
                .with(Snapshots.onlyFrom(new DaemonSeries(config.state())));
        var evaluator = new Evaluator(new Readings(engine.sources(), readers, Statement.Runner.REAL));
        Instant now = engine.now();
        Instant from = now.minus(Collections.min(List.of(LONGEST, config.retention())));
        return monitor.what().scoresDays()
                ? days(evaluator, monitor, from, now)
                : periods(evaluator, monitor, from, now);
    }

    private static List<Trace> days(Evaluator evaluator, Monitor monitor, Instant from, Instant now) {
        ZoneId zone = monitor.timezone();
        LocalDate today = LocalDate.ofInstant(now.minus(monitor.which().lag()), zone);
        SloReport report =
                evaluator.answer(SloReport.inquire(monitor, LocalDate.ofInstant(from, zone), today, now), now);
        String definition = Definitions.of(monitor);
        return Lists.grouped(report.days(), SloDay::key).entrySet().stream()
                .map(key -> Trace.of(
                        monitor.id(),
                        key.getKey(),
                        definition,
                        key.getValue().stream().map(day -> Point.of(day, zone))))
                .toList();
    }

    /** Evaluates the monitor as if it had last run at {@code from}, so that it catches up on every period since. */
    private static List<Trace> periods(Evaluator evaluator, Monitor monitor, Instant from, Instant now) {
        var memory = new Memory(from, Map.of(), Set.of(), null, null);
        var read = new PendingPoints();
        for (Evaluation evaluation : evaluator.evaluate(List.of(monitor), now, id -> memory)) {
            if (evaluation instanceof Evaluation.Failed failed) {
                throw new Refusal(failed.cause());
            }
            read.add((Evaluation.Judged) evaluation);
        }
        return read.take(Integer.MAX_VALUE);
    }
}
