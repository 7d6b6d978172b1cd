package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.SampleRows;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Which;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Which keys a history criterion judges. */
public final class HistoryKeys {
    private HistoryKeys() {}

    /** The one verdict of a monitor that has {@code by} and no key. */
    static Verdict none(EvaluationContext context) {
        return context.noData(Key.EMPTY, () -> Evidence.of("there is no key to judge: no rows have come lately"));
    }

    /** The watched keys, and the time of the newest row before some instant of those that have one. */
    public record Known(WatchedKeys watched, Set<Key> keys, Instant start, Map<Key, Instant> lastSeen) {
        public Inquiry<List<Evaluation>> judged(EvaluationContext context, List<Verdict> verdicts) {
            Instant oldest = verdicts.stream()
                    .filter(verdict -> verdict.severity() != null)
                    .map(verdict -> lastSeen.getOrDefault(verdict.key(), start))
                    .min(Comparator.naturalOrder())
                    .orElse(start);
            List<Verdict> all = verdicts.isEmpty() ? List.of(none(context)) : verdicts;
            return SampleRows.attach(context.monitor(), Span.through(oldest, context.at()), all)
                    .map(shown -> context.judged(shown, watched.unlisted(), watched.remembered()));
        }
    }

    /**
     * Looks before an instant for the keys that have since gone silent, and for the last rows of watched keys.
     *
     * @param present the keys that have rows since the instant
     * @param wanted whether a watched key's earlier row matters
     */
    public static Inquiry<Known> before(
            Instant start, EvaluationContext context, Set<Key> present, Predicate<Key> wanted) {
        Which which = context.which();
        Instant horizon = start.minus(which.forgetAfter());
        return WatchedKeys.of(context, present).then(watched -> {
            boolean looks = which.discoversKeys() || watched.keys().stream().anyMatch(wanted);
            return lastSeen(looks, context, new Span(horizon, start)).then(recent -> {
                Set<Key> keys = new LinkedHashSet<>(watched.keys());
                if (which.discoversKeys()) {
                    keys.addAll(recent.keySet());
                }
                boolean looksFurther = keys.stream().anyMatch(key -> wanted.test(key) && !recent.containsKey(key));
                return lastSeen(looksFurther, context, new Span(null, horizon)).map(older -> {
                    Map<Key, Instant> all = new HashMap<>(older);
                    all.putAll(recent);
                    return new Known(watched, keys, start, all);
                });
            });
        });
    }

    private static Inquiry<Map<Key, Instant>> lastSeen(boolean needed, EvaluationContext context, Span span) {
        return needed ? Inquiry.ask(new HistoryNeed.Earlier(context.monitor(), span)) : Inquiry.done(Map.of());
    }
}
