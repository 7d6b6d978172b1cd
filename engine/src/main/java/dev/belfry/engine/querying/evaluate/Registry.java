package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.criteria.Check;
import dev.belfry.engine.querying.criteria.EqualsCheck;
import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.FreshnessCheck;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.MeasureCheck;
import dev.belfry.engine.querying.criteria.PredicateCheck;
import dev.belfry.engine.querying.criteria.history.DeadlineCheck;
import dev.belfry.engine.querying.criteria.history.PeriodicCheck;
import dev.belfry.engine.querying.criteria.rhythm.LearnedFreshnessCheck;
import dev.belfry.engine.querying.criteria.schema.SchemaCheck;
import dev.belfry.engine.querying.criteria.slo.SloCheck;
import dev.belfry.engine.querying.plan.policy.ReadAhead;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.watch.WatchNeed;
import dev.belfry.rules.criteria.Deadline;
import dev.belfry.rules.criteria.Equals;
import dev.belfry.rules.criteria.Freshness;
import dev.belfry.rules.criteria.JavaPredicate;
import dev.belfry.rules.criteria.LearnedFreshness;
import dev.belfry.rules.criteria.Measure;
import dev.belfry.rules.criteria.Periodic;
import dev.belfry.rules.criteria.Schema;
import dev.belfry.rules.criteria.Slo;
import dev.belfry.rules.criteria.SqlPredicate;
import dev.belfry.rules.criteria.Watch;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Criterion;
import java.util.List;

/** Every kind of criterion, and the reader for every kind of need. */
public final class Registry {
    private static final List<Entry<?>> CHECKS = List.of(
            new Entry<>(Freshness.class, FreshnessCheck::inquire),
            new Entry<>(LearnedFreshness.class, LearnedFreshnessCheck::inquire),
            new Entry<>(Measure.class, MeasureCheck::inquire),
            new Entry<>(SqlPredicate.class, PredicateCheck::sql),
            new Entry<>(JavaPredicate.class, PredicateCheck::java),
            new Entry<>(Periodic.class, PeriodicCheck::inquire),
            new Entry<>(Slo.class, SloCheck::inquire),
            new Entry<>(Deadline.class, DeadlineCheck::inquire),
            new Entry<>(Equals.class, EqualsCheck::inquire),
            new Entry<>(Watch.class, WatchNeed::inquire),
            new Entry<>(Schema.class, SchemaCheck::inquire));

    private record Entry<C extends Criterion>(Class<C> kind, Check<C> check) {
        Inquiry<List<Evaluation>> inquire(EvaluationContext context) {
            return check.inquire(kind.cast(context.monitor().what()), context);
        }
    }

    private Registry() {}

    public static Readers readers(JavaPredicates java) {
        return new Readers(java, null);
    }

    /** For stepping through the past, over tables that do not change meanwhile. Rows for {@code show} are not read. */
    public static Readers replaying(JavaPredicates java, ReadAhead replay) {
        return new Readers(java, replay);
    }

    static Inquiry<List<Evaluation>> inquire(EvaluationContext context) {
        Criterion what = context.monitor().what();
        for (Entry<?> entry : CHECKS) {
            if (entry.kind().isInstance(what)) {
                return entry.inquire(context);
            }
        }
        throw new IllegalStateException("nothing judges " + what.getClass().getSimpleName());
    }
}
