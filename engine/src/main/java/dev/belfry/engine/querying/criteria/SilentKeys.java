package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Which;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The watched keys, including those that have had no row since {@code start}, and the time of each one's last row.
 *
 * @param ahead the time of the newest row of each wanted key that has only rows too far ahead to be seen
 */
public record SilentKeys(
        WatchedKeys watched, Collection<Key> keys, Instant start, Map<Key, Instant> lastSeen, Map<Key, Instant> ahead) {

    /**
     * @param present the keys that have rows since the start
     * @param wanted whether a watched key's earlier row matters
     * @param moves whether the start moves with each evaluation
     */
    public static Inquiry<SilentKeys> find(
            EvaluationContext context, Instant start, Set<Key> present, Predicate<Key> wanted, boolean moves) {
        Which which = context.which();
        Span lately = new Span(start.minus(which.forgetAfter()), start);
        Instant previous = moves ? Objects.requireNonNullElse(context.memory().succeededAt(), Instant.EPOCH) : null;
        return WatchedKeys.of(context, present).then(watched -> {
            Set<Key> missing = watched.keys().stream().filter(wanted).collect(Collectors.toSet());
            return lastSeen(
                            which.discoversKeys() || !missing.isEmpty(),
                            new Need.LastSeen(context.monitor(), lately, missing, previous))
                    .then(recent -> {
                        Set<Key> found = new LinkedHashSet<>();
                        recent.forEach((key, time) -> {
                            if (which.discoversKeys()
                                    && lately.contains(time)
                                    && !watched.keys().contains(key)) {
                                found.add(key);
                            }
                        });
                        Collection<Key> keys = found.isEmpty() ? watched.keys() : watched.and(found);
                        Set<Key> still = missing.stream()
                                .filter(key -> !recent.containsKey(key))
                                .collect(Collectors.toSet());
                        return lastSeen(
                                        !still.isEmpty(),
                                        new Need.LastSeen(
                                                context.monitor(), new Span(null, lately.start()), still, previous))
                                .then(older -> {
                                    Map<Key, Instant> all = older.isEmpty() ? recent : new HashMap<>(recent);
                                    older.forEach(all::putIfAbsent);
                                    boolean rowless = keys.isEmpty()
                                            || still.stream()
                                                    .anyMatch(key -> !all.containsKey(key) && !present.contains(key));
                                    return ahead(context, rowless)
                                            .map(ahead -> new SilentKeys(watched, keys, start, all, ahead));
                                });
                    });
        });
    }

    /** The span starts on the hour, so that its reading can be reused. */
    private static Inquiry<Map<Key, Instant>> ahead(EvaluationContext context, boolean rowless) {
        return lastSeen(
                rowless && context.liveness().seesBeyond(context.at()),
                new Need.LastSeen(context.monitor(), new Span(context.at().truncatedTo(ChronoUnit.HOURS), null)));
    }

    private static Inquiry<Map<Key, Instant>> lastSeen(boolean needed, Need.LastSeen need) {
        return needed ? Inquiry.ask(need) : Inquiry.done(Map.of());
    }

    /** Says that a key has no row, or only rows ahead. {@link Key#EMPTY} stands for any key. */
    public String absence(Key key, String otherwise, ZoneId zone) {
        Instant newest = key.isEmpty() && !ahead.isEmpty() ? Collections.max(ahead.values()) : ahead.get(key);
        return newest == null
                ? otherwise
                : "its only rows are in the future (" + Words.time(newest, zone)
                        + "), so check `zone` and the writer's clock";
    }

    /** The one verdict of a monitor that has {@code by} and no key. */
    public static Verdict none(EvaluationContext context) {
        return context.noData(Key.EMPTY, () -> Evidence.of("there is no key to judge: no rows have come lately"));
    }

    public Inquiry<List<Evaluation>> judged(EvaluationContext context, List<Verdict> verdicts) {
        Instant oldest = verdicts.stream()
                .filter(verdict -> verdict.severity() != null)
                .map(verdict -> lastSeen.getOrDefault(verdict.key(), start))
                .min(Comparator.naturalOrder())
                .orElse(start);
        return SampleRows.attach(
                        context.monitor(),
                        context.visibleFrom(oldest),
                        verdicts.isEmpty() ? List.of(none(context)) : verdicts)
                .map(shown -> context.judged(shown, watched.unlisted(), watched.remembered()));
    }
}
