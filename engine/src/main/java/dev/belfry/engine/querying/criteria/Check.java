package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.rules.model.Criterion;
import java.util.List;

/** One kind of criterion. Most give one evaluation; one that catches up gives several, in time order. */
public interface Check<C extends Criterion> {
    Inquiry<List<Evaluation>> inquire(C criterion, EvaluationContext context);
}
