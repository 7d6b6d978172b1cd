package dev.belfry.engine.querying.source;

import java.util.Optional;
import java.util.function.Function;

/**
 * How to have a database estimate the subqueries of {@code SELECT (...), (...)} without running them.
 *
 * @param prefix what goes before the SELECT
 * @param cost what a row of the answer says of one subquery; empty for other rows
 */
public record Explain(String prefix, Function<ResultRow, Optional<Cost>> cost) {
    /**
     * @param rank sorts the subqueries into their order, if the answer has them in another
     * @param amount in any unit
     */
    public record Cost(long rank, double amount) {}
}
