package dev.belfry.engine.alerting.alert.mute;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.step.Confirmation;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.engine.querying.lineage.Ancestry;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Has the tables upstream of a new alert evaluated before it pages. One may have been read just before the fault, or
 * not be due for a while. Made for one step.
 */
final class UpstreamChecks {
    /** For an evaluation that was not due anyway. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** The alerts that were raised together wait for the same results. */
    private record Batch(String source, Instant raisedAt, Instant since) {}

    private final StepContext context;
    private final Confirmation confirmation;
    private final Map<Batch, Outstanding> batches = new HashMap<>();

    UpstreamChecks(StepContext context, Confirmation confirmation) {
        this.context = context;
        this.confirmation = confirmation;
    }

    /** How long to wait for verdicts from this instant or later. Empty once they have all come. */
    Optional<Instant> await(Alert alert, Lineage lineage, Graph.Node table, Instant since) {
        return batches.computeIfAbsent(
                        new Batch(alert.monitor().source(), alert.page().raisedAt(), since),
                        batch -> new Outstanding(batch, lineage))
                .await(table);
    }

    /** The monitors that must run outside their schedule for the alerts that wait. */
    List<MonitorId> wanted() {
        return batches.values().stream()
                .flatMap(batch -> batch.ancestry
                        .markedUpstreamOfAny(batch.waiting)
                        .flatMap(table -> batch.notDue.getOrDefault(table, List.of()).stream()))
                .toList();
    }

    private final class Outstanding {
        private final Map<Graph.Node, Instant> giveUpAt = new HashMap<>();
        private final Map<Graph.Node, List<MonitorId>> notDue = new HashMap<>();
        private final List<Instant> wholeCatalogs = new ArrayList<>();
        private final List<Graph.Node> waiting = new ArrayList<>();
        private final Ancestry ancestry;

        Outstanding(Batch batch, Lineage lineage) {
            Instant soon = batch.since().plus(PATIENCE);
            for (Monitor monitor : context.monitorIndex().foldingOn(batch.source())) {
                Instant due = confirmation.awaitScheduled(monitor, batch.raisedAt());
                Graph.Node table = lineage.tableOf(monitor).orElse(null);
                if (table == null) {
                    Optional.ofNullable(due).ifPresent(wholeCatalogs::add);
                } else if (due != null) {
                    giveUpAt.put(table, due);
                } else if (context.now().isBefore(soon) && mayRunAgain(monitor, batch.since())) {
                    giveUpAt.putIfAbsent(table, soon);
                    notDue.computeIfAbsent(table, unused -> new ArrayList<>(1)).add(monitor.id());
                }
            }
            this.ancestry = new Ancestry(lineage.graph(), giveUpAt.keySet());
        }

        /** A cron's instant is part of its meaning: at another hour it could find a breach that is none. */
        private boolean mayRunAgain(Monitor monitor, Instant since) {
            Run run = context.run(monitor.id());
            return monitor.schedule() instanceof Schedule.Every
                    && (run == null || run.at().isBefore(since));
        }

        Optional<Instant> await(Graph.Node table) {
            waiting.add(table);
            boolean hasUpstream = table.upstream().stream().anyMatch(above -> above.rank() != table.rank());
            return ancestry.markedUpstreamOf(table)
                    .findFirst()
                    .map(giveUpAt::get)
                    .or(() -> hasUpstream ? wholeCatalogs.stream().findFirst() : Optional.empty());
        }
    }
}
