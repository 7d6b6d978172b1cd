package dev.belfry.engine.querying.plan.measure;

import java.util.Locale;
import java.util.Set;

/**
 * One aggregate function in a measure.
 *
 * @param filter a FILTER clause, or empty
 */
public record Call(String function, boolean distinct, String argument, String filter) {
    static final Call COUNT = new Call("count", false, "*", "");

    private static final Set<String> COUNTS = Set.of("count", "count_if", "countif", "approx_count_distinct");
    private static final Set<String> MERGEABLE = Set.of("count", "count_if", "countif", "sum", "min", "max");
    private static final Set<String> STATISTICS =
            Set.of("avg", "median", "stddev", "stddev_pop", "stddev_samp", "variance", "var_pop", "var_samp");

    /** These all skip NULL, so hiding a row's argument hides the row. */
    static boolean isKnown(String function) {
        return COUNTS.contains(function) || MERGEABLE.contains(function) || STATISTICS.contains(function);
    }

    /** A count is 0 over no rows, where any other aggregate is NULL. */
    public boolean counts() {
        return COUNTS.contains(function);
    }

    /** Whether its values for some rows and for the others give its value for all. */
    boolean isMergeable() {
        return !distinct && MERGEABLE.contains(function);
    }

    /** Over the rows that meet a condition, or all if it is empty. */
    public String sql(String condition) {
        // On Snowflake and DuckDB, it can be NULL when no row meets the condition.
        return function.equals("count_if") ? "COALESCE(" + text(condition) + ", 0)" : text(condition);
    }

    String text(String condition) {
        String value = condition.isEmpty()
                ? argument
                : "CASE WHEN " + condition + " THEN " + (argument.equals("*") ? "1" : argument) + " END";
        return function.toUpperCase(Locale.ROOT) + "(" + (distinct ? "DISTINCT " : "") + value + ")" + filter;
    }

    Call as(String other) {
        return new Call(other, distinct, argument, filter);
    }
}
