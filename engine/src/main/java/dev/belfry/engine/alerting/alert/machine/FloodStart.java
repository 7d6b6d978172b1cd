package dev.belfry.engine.alerting.alert.machine;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.alert.state.StoredMemory;
import dev.belfry.engine.alerting.alert.step.OpenDrafts;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Picks the first few new breaches of a flood, to be opened and paged in a small step of their own. Storing the whole
 * flood takes seconds, and follows as usual. A crash between the two steps loses nothing, since no run is recorded yet.
 */
public final class FloodStart {
    private static final int FEWEST_NEW_BREACHES = 10_000;
    private static final int FIRST = 100;

    /** @param following how many more keys of the monitor are in breach */
    record Part(Evaluation.Judged judged, List<Verdict> verdicts, int following) {}

    private FloodStart() {}

    public static boolean isFlood(List<Evaluation> evaluations, AlertState alertState) {
        long breaches = judged(evaluations).flatMap(FloodStart::breaches).count();
        return breaches >= FEWEST_NEW_BREACHES
                && breaches
                                - judged(evaluations)
                                        .map(judged -> judged.monitor().name())
                                        .distinct()
                                        .mapToLong(name -> alertState
                                                .alertsOf(name)
                                                .alerts()
                                                .size())
                                        .sum()
                        >= FEWEST_NEW_BREACHES;
    }

    /** The most severe new keys of each monitor, since less severe ones can join their incident without a page. */
    static List<Part> firstOf(List<Evaluation> evaluations, StepContext context, OpenDrafts drafts) {
        List<Part> parts = new ArrayList<>();
        int taken = 0;
        for (List<Evaluation.Judged> named : Lists.grouped(
                        judged(evaluations).toList(), judged -> judged.monitor().name())
                .values()) {
            Evaluation.Judged judged = named.get(0);
            if (taken < FIRST && named.size() == 1 && pagesAtOnce(judged, context)) {
                Map<Key, Alert> open = drafts.of(judged.monitor().name())
                        .alertsOf(judged.monitor().id());
                List<Verdict> fresh = breaches(judged)
                        .filter(verdict -> !open.containsKey(verdict.key()))
                        .sorted(Comparator.comparing((Verdict verdict) -> Objects.requireNonNull(verdict.severity()))
                                .reversed())
                        .toList();
                int count = Math.min(fresh.size(), FIRST);
                parts.add(new Part(judged, fresh.subList(0, count), fresh.size() - count));
                taken += count;
            }
        }
        return parts;
    }

    /**
     * Whether the monitor's first pages can go out before the rest of the flood and its run are recorded, since neither
     * could mute or change them.
     */
    private static boolean pagesAtOnce(Evaluation.Judged judged, StepContext context) {
        Monitor monitor = judged.monitor();
        Lifecycle lifecycle = monitor.lifecycle();
        Run run = context.run(monitor.id());
        StoredMemory memory = context.memory(monitor.id());
        return run != null
                && run.at().isBefore(judged.at())
                && memory != null
                && memory.forgotten() == null
                && lifecycle.pendingFor().isZero()
                && lifecycle.remedy() == null
                && lifecycle.dependsOn().isEmpty()
                && context.monitorIndex().foldingWith(Stream.of(monitor.name())).isEmpty();
    }

    private static Stream<Evaluation.Judged> judged(List<Evaluation> evaluations) {
        return evaluations.stream().filter(Evaluation.Judged.class::isInstance).map(Evaluation.Judged.class::cast);
    }

    private static Stream<Verdict> breaches(Evaluation.Judged judged) {
        return judged.verdicts().stream()
                .filter(verdict -> verdict.status() == Verdict.Status.BREACH && verdict.severity() != null);
    }
}
