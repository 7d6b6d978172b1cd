package dev.belfry.engine.alerting.replay.tune;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evaluation.Judged;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The evaluations of a backtest, kept so that they can be played again without reading. Every change that is tried
 * makes the monitor more lenient, so a verdict that was fine stays fine, and only the others are kept.
 */
final class Recording {
    private static final int MOST_VERDICTS = 1_000_000;

    private final Map<MonitorId, NavigableMap<Instant, List<Evaluation>>> byMonitor = new HashMap<>();
    private int verdicts;

    /** @throws IllegalArgumentException past the limit on verdicts */
    void add(Instant at, List<Evaluation> evaluations) {
        for (Evaluation evaluation : evaluations) {
            NavigableMap<Instant, List<Evaluation>> own =
                    byMonitor.computeIfAbsent(evaluation.monitor().id(), id -> new TreeMap<>());
            if (!isFine(evaluation)
                    || own.isEmpty()
                    || !own.lastEntry().getValue().stream().allMatch(Recording::isFine)) {
                own.computeIfAbsent(at, unused -> new ArrayList<>(1)).add(withoutFineVerdicts(evaluation));
            }
        }
    }

    /** Oldest first. Of several in a row that were all fine, it has only the first. */
    List<Evaluation> of(MonitorId id) {
        return byMonitor.getOrDefault(id, new TreeMap<>()).values().stream()
                .flatMap(List::stream)
                .toList();
    }

    /** One monitor's recorded evaluations at an instant, as they would have been with another setting. */
    List<Evaluation> play(MonitorId id, Instant at, Monitor as, Setting setting) {
        NavigableMap<Instant, List<Evaluation>> own = byMonitor.getOrDefault(id, Collections.emptyNavigableMap());
        Map.Entry<Instant, List<Evaluation>> entry = own.floorEntry(at);
        if (entry == null) {
            return List.of();
        }
        List<Evaluation> found = entry.getValue();
        if (!entry.getKey().equals(at)) {
            Evaluation last = found.get(found.size() - 1);
            if (as.what().matchesRows()
                    && last instanceof Judged judged
                    && !judged.verdicts().isEmpty()) {
                Map.Entry<Instant, List<Evaluation>> next = own.higherEntry(at);
                last = stillMatching(
                        judged, next != null && next.getValue().get(0) instanceof Judged later ? later : judged, at);
            }
            return List.of(replayed(last, at, as, setting));
        }
        return found.stream()
                .map(evaluation -> replayed(evaluation, evaluation.at(), as, setting))
                .toList();
    }

    /**
     * A predicate's {@code for} runs out between two scheduled instants, since it counts from a row's time. This keeps
     * the matches that the evaluations on both sides show for certain, so that nothing is wrongly said to be kept.
     */
    private static Judged stillMatching(Judged before, Judged after, Instant at) {
        Map<Key, Verdict> later = new HashMap<>();
        after.verdicts().forEach(verdict -> later.put(verdict.key(), verdict));
        Duration window = before.monitor().what().window();
        Instant end = at.minus(before.monitor().which().lag());
        Predicate<Verdict> isInWindow = verdict -> {
            Instant row = verdict.evidence().get().newest();
            return window != null && row != null && row.isAfter(end.minus(window)) && !row.isAfter(end);
        };
        List<Verdict> matching = before.verdicts().stream()
                .filter(verdict -> {
                    Verdict next = later.get(verdict.key());
                    return (window == null || verdict.status() != Verdict.Status.BREACH)
                            ? next != null
                            : isInWindow.test(verdict) || (next != null && isInWindow.test(next));
                })
                .toList();
        return new Judged(before.monitor(), at, matching, before.unlisted(), before.memory());
    }

    private static Evaluation replayed(Evaluation evaluation, Instant at, Monitor as, Setting setting) {
        if (evaluation instanceof Evaluation.Failed failed) {
            return new Evaluation.Failed(as, at, failed.sourceDown(), failed.cause());
        }
        var judged = (Judged) evaluation;
        List<Verdict> verdicts = judged.verdicts().isEmpty()
                ? List.of()
                : judged.verdicts().stream().map(setting::judge).toList();
        return new Judged(as, at, verdicts, judged.unlisted(), Memory.EMPTY);
    }

    private Evaluation withoutFineVerdicts(Evaluation evaluation) {
        if (!(evaluation instanceof Judged judged)) {
            return evaluation;
        }
        List<Verdict> kept = judged.verdicts().stream()
                .filter(verdict -> !isFine(verdict, judged.monitor()))
                .toList();
        verdicts += kept.size();
        if (verdicts > MOST_VERDICTS) {
            throw new IllegalArgumentException(
                    "there are over 1,000,000 breaching verdicts, which is the limit; shorten the span");
        }
        return new Judged(judged.monitor(), judged.at(), kept, judged.unlisted(), Memory.EMPTY);
    }

    private static boolean isFine(Verdict verdict, Monitor monitor) {
        return verdict.status() == Verdict.Status.OK
                || (verdict.status() == Verdict.Status.NO_DATA && monitor.noData() == Monitor.NoData.OK);
    }

    private static boolean isFine(Evaluation evaluation) {
        if (!(evaluation instanceof Judged judged)) {
            return false;
        }
        for (Verdict verdict : judged.verdicts()) {
            if (!isFine(verdict, judged.monitor())) {
                return false;
            }
        }
        return true;
    }
}
