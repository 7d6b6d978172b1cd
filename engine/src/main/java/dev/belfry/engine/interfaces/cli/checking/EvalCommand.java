package dev.belfry.engine.interfaces.cli.checking;

import dev.belfry.engine.alerting.store.DaemonSeries;
import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.SameFailures;
import dev.belfry.engine.interfaces.cli.frame.Selection;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.querying.criteria.Liveness;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.evaluate.Instances;
import dev.belfry.engine.querying.evaluate.OneRun;
import dev.belfry.engine.querying.explain.BreachingKey;
import dev.belfry.engine.querying.explain.Explainer;
import dev.belfry.engine.querying.plan.learned.Snapshots;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.text.Text;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.model.Severity;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

public final class EvalCommand implements Subcommand {

    record Result(
            String monitor,
            String source,
            Key key,
            Verdict.Status status,
            @Nullable Severity severity,
            @Nullable BigDecimal value,
            String message,
            @Nullable String grade) {}

    @Parameters(paramLabel = "NAME", description = Selection.MONITORS)
    List<String> names = new ArrayList<>();

    @Option(names = "--at", paramLabel = "TIME", description = "The evaluation time. Default: now.")
    @Nullable
    Instant at;

    @Override
    public Exit run(Context context) {
        RuleSet rules = Selection.monitors(context, context.rules(), names);
        Instant instant = context.orNow(at);
        Liveness liveness = at == null ? Liveness.present(instant) : Liveness.asOf(instant);
        var stored = new DaemonSeries(context.config().state());
        Snapshots snapshots = at == null ? Snapshots.onTopOf(stored) : Snapshots.onlyFrom(stored);
        OneRun run = OneRun.of(rules, context.sources(), context.javaPredicates(), instant, liveness, snapshots);
        List<Result> results = new ArrayList<>();
        Map<List<Object>, String> explanations = explanations(context, run);
        for (var judged : run.judged()) {
            MonitorId id = judged.monitor().id();
            judged.verdicts().stream()
                    .sorted(Comparator.comparing(verdict -> verdict.key().toString()))
                    .map(verdict -> verdict.adding(() -> explanations.getOrDefault(List.of(id, verdict.key()), "")))
                    .forEach(verdict -> results.add(result(id, verdict)));
        }
        (context.json() ? run.faults() : SameFailures.once(oncePerDeadSource(run.faults())))
                .forEach(fault -> results.add(result(context, fault)));

        long errors = results.stream()
                .filter(result -> result.status() == Verdict.Status.ERROR)
                .count();
        long alerts =
                results.stream().filter(result -> result.severity() != null).count();
        context.show(results, terminal -> {
            terminal.print(table(results));
            terminal.note("%s: %s would alert, %s"
                    .formatted(Words.plainCount(results.size(), "result"), alerts, Words.plainCount(errors, "error")));
        });
        return Exit.of(errors > 0, alerts > 0);
    }

    /** What {@code explain} adds to the message of each breach, by monitor and key. */
    private static Map<List<Object>, String> explanations(Context context, OneRun run) {
        List<BreachingKey> breaches = BreachingKey.among(List.copyOf(run.judged()));
        return breaches.isEmpty()
                ? Map.of()
                : Explainer.explain(new Evaluator(context.sources(), context.javaPredicates()), breaches).stream()
                        .collect(Collectors.toMap(
                                one -> List.of(
                                        one.breach().monitor().id(),
                                        one.breach().verdict().key()),
                                one -> "; " + context.scrub(one.text()),
                                String::concat));
    }

    private static Result result(MonitorId id, Verdict verdict) {
        Evidence evidence = verdict.evidence().get();
        return new Result(
                id.name(),
                id.source(),
                id.instance().with(verdict.key()),
                verdict.status(),
                verdict.severity(),
                verdict.value(),
                evidence.message(),
                evidence.grade());
    }

    private static Result result(Context context, Instances.Unevaluated fault) {
        MonitorId id = fault.id();
        return new Result(
                id.name(),
                id.source(),
                id.instance(),
                Verdict.Status.ERROR,
                null,
                null,
                context.scrub(fault.cause()),
                null);
    }

    private static List<Instances.Unevaluated> oncePerDeadSource(List<Instances.Unevaluated> faults) {
        Set<String> dead = new HashSet<>();
        List<Instances.Unevaluated> shown = new ArrayList<>();
        for (Instances.Unevaluated fault : faults) {
            if (!fault.sourceDown()) {
                shown.add(fault);
            } else if (dead.add(fault.id().source())) {
                shown.add(new Instances.Unevaluated(
                        new MonitorId("*", fault.id().source(), Key.EMPTY), fault.origin(), true, fault.cause()));
            }
        }
        return shown;
    }

    /** Breaches and errors come last, so that they stay on the screen. */
    private static AlignedTable table(List<Result> results) {
        AlignedTable table = new AlignedTable("STATUS", "SEVERITY", "MONITOR", "SOURCE", "KEY", "MESSAGE");
        results.stream()
                .sorted(Comparator.comparing(
                        result -> result.severity() != null || result.status() == Verdict.Status.ERROR))
                .forEach(result -> table.row(
                        Text.lowerCase(result.status()),
                        result.severity(),
                        result.monitor(),
                        result.source(),
                        result.key(),
                        result.message()));
        return table;
    }
}
