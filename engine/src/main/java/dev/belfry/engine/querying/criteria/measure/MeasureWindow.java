package dev.belfry.engine.querying.criteria.measure;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Measure;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Reads a measure over its window, and gives each watched key its verdict. */
record MeasureWindow(Measure measure, EvaluationContext context, MeasureVerdicts verdicts) {
    record KeyVerdicts(WatchedKeys watched, List<Verdict> verdicts) {}

    MeasureWindow(Measure measure, EvaluationContext context) {
        this(measure, context, new MeasureVerdicts(measure, context));
    }

    /** Zero for a measure over all rows. */
    Duration length() {
        return Objects.requireNonNullElse(measure.window(), Duration.ZERO);
    }

    /** The window as it was so long before this evaluation. */
    Span span(Duration earlier) {
        Instant end = context.at().minus(context.which().lag()).minus(earlier);
        return length().isZero() ? Span.ALL : new Span(end.minus(length()), end);
    }

    Inquiry<KeyVerdicts> judge() {
        return read(Duration.ZERO)
                .then(values -> WatchedKeys.of(context, values.keySet())
                        .then(watched -> judge(watched.keys(), values).map(all -> new KeyVerdicts(watched, all))));
    }

    /** The verdicts on an earlier window, in the order of the keys. */
    Inquiry<List<Verdict>> judge(Set<Key> keys, Duration earlier) {
        return read(earlier).then(values -> judge(keys, values));
    }

    Inquiry<Optional<Number>> overNoRows() {
        return Inquiry.ask(new Need.OverNoRows(context.monitor(), measure.measure()));
    }

    /** For the end of a message about the window of an earlier run. */
    String ended(Instant end) {
        return ", in the window that ended at "
                + Words.time(end, context.monitor().timezone());
    }

    private Inquiry<Map<Key, Optional<Number>>> read(Duration earlier) {
        return Inquiry.ask(new Need.Aggregate(context.monitor(), span(earlier), measure.measure()));
    }

    private Inquiry<List<Verdict>> judge(Set<Key> keys, Map<Key, Optional<Number>> values) {
        if (keys.isEmpty()) {
            return Inquiry.done(List.of(verdicts.of(Key.EMPTY, null, false)));
        }
        Inquiry<Optional<Number>> withoutRows =
                values.keySet().containsAll(keys) ? Inquiry.done(Optional.empty()) : overNoRows();
        return withoutRows.map(absent -> {
            List<Verdict> all = new ArrayList<>(keys.size());
            for (Key key : keys) {
                Optional<Number> value = values.get(key);
                all.add(verdicts.of(key, (value == null ? absent : value).orElse(null), value != null));
            }
            return all;
        });
    }
}
