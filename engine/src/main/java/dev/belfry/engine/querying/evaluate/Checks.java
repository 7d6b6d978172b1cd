package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.criteria.Check;
import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.FreshnessCheck;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.PredicateCheck;
import dev.belfry.engine.querying.criteria.history.DeadlineCheck;
import dev.belfry.engine.querying.criteria.history.PeriodicCheck;
import dev.belfry.engine.querying.criteria.measure.EqualsCheck;
import dev.belfry.engine.querying.criteria.measure.MeasureCheck;
import dev.belfry.engine.querying.criteria.rhythm.LearnedFreshnessCheck;
import dev.belfry.engine.querying.criteria.schema.SchemaCheck;
import dev.belfry.engine.querying.criteria.slo.SloCheck;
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
import dev.belfry.rules.model.Criterion;
import java.util.List;

/** The check for each kind of criterion. */
final class Checks {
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

    private Checks() {}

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
