package dev.belfry.engine.querying.criteria.measure;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.querying.criteria.SampleRows;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Equals;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code equals}: a measure against the same on another table or source. */
public final class EqualsCheck {
    /** Databases add floating-point numbers in different orders, which changes the last digits. */
    private static final BigDecimal ROUNDING = new BigDecimal("1e-9");

    private final Equals equals;
    private final EvaluationContext context;
    private final Monitor own;
    private final Monitor other;

    private EqualsCheck(Equals equals, EvaluationContext context) {
        this.equals = equals;
        this.context = context;
        this.own = context.monitor();
        this.other = equals.otherSideOf(own);
    }

    public static Inquiry<List<Evaluation>> inquire(Equals equals, EvaluationContext context) {
        return new EqualsCheck(equals, context).inquire();
    }

    /** How a message names one side of a monitor. */
    public static String nameOf(Monitor side) {
        return (side.which().from() instanceof Which.Table table ? Names.shown(table.sql()) : "the query") + " on "
                + side.source();
    }

    private Inquiry<List<Evaluation>> inquire() {
        Duration window = equals.window();
        Instant end = context.at()
                .minus(Collections.max(List.of(own.which().lag(), other.which().lag())));
        Span span = window == null ? Span.ALL : new Span(end.minus(window), end);
        return Inquiry.ask(new Need.Aggregate(own, span, equals.measure()))
                .then(here -> Inquiry.ask(
                                new Need.Aggregate(other, span, equals.other().measure()))
                        .then(there -> judge(here, there, span)));
    }

    private Inquiry<List<Evaluation>> judge(
            Map<Key, Optional<Number>> here, Map<Key, Optional<Number>> there, Span span) {
        Set<Key> present = new LinkedHashSet<>(here.keySet());
        present.addAll(there.keySet());
        return WatchedKeys.of(context, present).then(watched -> {
            Set<Key> keys = watched.keys().isEmpty() ? Set.of(Key.EMPTY) : watched.keys();
            List<Verdict> verdicts = keys.stream()
                    .map(key -> verdict(
                            key, here.getOrDefault(key, Optional.empty()), there.getOrDefault(key, Optional.empty())))
                    .toList();
            return SampleRows.attach(own, span, verdicts)
                    .map(shown -> context.judged(shown, watched.unlisted(), watched.remembered()));
        });
    }

    /** A side without a value counts as 0. */
    private Verdict verdict(Key key, Optional<Number> here, Optional<Number> there) {
        BigDecimal mine = Numbers.exact(here.orElse(BigDecimal.ZERO));
        BigDecimal theirs = Numbers.exact(there.orElse(BigDecimal.ZERO));
        if (mine == null || theirs == null) {
            String side = nameOf(mine == null ? own : other);
            return new Verdict(
                    key,
                    Verdict.Status.ERROR,
                    null,
                    null,
                    () -> Evidence.of("the measure of " + side + " is not a number"));
        }
        BigDecimal difference = mine.subtract(theirs);
        BigDecimal allowed = equals.tolerance().of(theirs);
        boolean floating = here.orElse(0) instanceof Double || there.orElse(0) instanceof Double;
        BigDecimal slack = floating ? allowed.max(theirs.abs().multiply(ROUNDING)) : allowed;
        boolean breach = difference.abs().compareTo(slack) > 0;
        return new Verdict(
                key,
                breach ? Verdict.Status.BREACH : Verdict.Status.OK,
                breach ? own.severity() : null,
                difference,
                () -> {
                    Duration window = equals.window();
                    String message = "%s%s is %s in %s and %s in %s"
                            .formatted(
                                    Words.brief(equals.measure()),
                                    window == null ? "" : " over " + Durations.format(window),
                                    here.isPresent() ? Numbers.rounded(mine, theirs) : "absent",
                                    nameOf(own),
                                    there.isPresent() ? Numbers.rounded(theirs, mine) : "absent",
                                    nameOf(other));
                    String shown = Numbers.rounded(difference, BigDecimal.ZERO);
                    String limit = Numbers.rounded(allowed, difference.abs());
                    return new Evidence(
                            message
                                    + (breach
                                            ? ", a difference of " + shown
                                                    + (allowed.signum() == 0 ? "" : " where " + limit + " is allowed")
                                            : ""),
                            shown,
                            limit,
                            new Evidence.Band(-allowed.doubleValue(), allowed.doubleValue()),
                            null,
                            null,
                            List.of());
                });
    }
}
