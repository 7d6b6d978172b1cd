package dev.belfry.engine.plan.measure;

import dev.belfry.engine.support.LruCache;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Token;
import dev.belfry.rules.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An aggregate expression, and as much as is plainly understood of it. Those that give the same SQL are equal. */
public final class Measure {
    private static final LruCache<Text, Measure> PARSED = new LruCache<>();

    /** These skip NULL, so hiding a row's argument hides the row. */
    private static final Set<String> AGGREGATES = Set.of(
            "count",
            "sum",
            "avg",
            "min",
            "max",
            "count_if",
            "countif",
            "median",
            "stddev",
            "stddev_pop",
            "stddev_samp",
            "variance",
            "var_pop",
            "var_samp");

    /** Any other word might be an aggregate that we do not know. */
    private static final Set<String> SCALARS = Set.of(
            "nullif",
            "coalesce",
            "round",
            "abs",
            "floor",
            "ceil",
            "greatest",
            "least",
            "div0",
            "safe_divide",
            "cast",
            "as",
            "float",
            "float8",
            "float64",
            "double",
            "precision",
            "numeric",
            "decimal",
            "int",
            "integer",
            "bigint",
            "extract",
            "epoch",
            "from",
            "case",
            "when",
            "then",
            "else",
            "end",
            "null",
            "and",
            "or",
            "not",
            "is");

    /** @param filter a FILTER clause, or empty */
    public record Call(String function, boolean distinct, String argument, String filter) {
        public String sql(String condition) {
            String value = condition.isEmpty()
                    ? argument
                    : "CASE WHEN " + condition + " THEN " + (argument.equals("*") ? "1" : argument) + " END";
            String call =
                    function.toUpperCase(Locale.ROOT) + "(" + (distinct ? "DISTINCT " : "") + value + ")" + filter;
            // On Snowflake and DuckDB, it can be NULL when no row meets the condition.
            return function.equals("count_if") ? "COALESCE(" + call + ", 0)" : call;
        }

        Call as(String other) {
            return new Call(other, distinct, argument, filter);
        }
    }

    private record Text(Syntax syntax, String sql) {}

    private final String typed;
    private final String plain;
    private final List<Call> calls = new ArrayList<>();

    /** The text before, between and after the calls. */
    private final List<String> around = new ArrayList<>();

    private final boolean groupable;
    private final boolean understood;
    private final @Nullable Formula formula;

    private Measure(Text text) {
        Tokens code = Tokens.of(text.syntax(), text.sql());
        typed = text.sql();
        groupable = !code.has("select") && !code.has("over");
        understood = groupable && parse(code, calls, around);
        formula = understood && code.isSteady() ? Formula.of(text.syntax(), around, calls) : null;
        plain = sql("");
    }

    public static Measure of(Syntax syntax, String sql) {
        return PARSED.get(new Text(syntax, sql), Measure::new);
    }

    /** Whether it gives the same for a group as for that group's rows alone. */
    public boolean isGroupable() {
        return groupable;
    }

    /** Whether {@link #sql} can take a condition. */
    public boolean isUnderstood() {
        return understood;
    }

    /** How to work it out from partial aggregates, if that can be done. */
    public @Nullable Formula formula() {
        return formula;
    }

    /** The aggregate function, if one call is all there is; else empty. */
    public String soleFunction() {
        return understood && calls.size() == 1 && around.stream().allMatch(String::isBlank)
                ? calls.get(0).function()
                : "";
    }

    /**
     * Over the rows that meet a condition, or all if it is empty. Arithmetic is skipped when there are none, since it
     * might divide by zero.
     */
    public String sql(String condition) {
        if (!soleFunction().isEmpty()) {
            return calls.get(0).sql(condition);
        }
        StringBuilder text = new StringBuilder(understood ? around.get(0) : typed);
        for (int i = 0; understood && i < calls.size(); i++) {
            text.append(calls.get(i).sql(condition)).append(' ').append(around.get(i + 1));
        }
        return "CASE WHEN " + new Call("count", false, "*", "").sql(condition) + " > 0 THEN ("
                + text.toString().strip() + ") END";
    }

    private static boolean parse(Tokens code, List<Call> calls, List<String> around) {
        int start = 0;
        for (int i = 0; i < code.size(); ) {
            if (AGGREGATES.contains(code.lower(i)) && code.is(i + 1, "(")) {
                int close = code.closing(i + 1);
                int end = code.is(close + 1, "filter") && code.is(close + 2, "(") ? code.closing(close + 2) : close;
                boolean distinct = code.is(i + 2, "distinct");
                Tokens argument = code.slice(distinct ? i + 3 : i + 2, close);
                if (end == code.size() || !isOneValue(argument)) {
                    return false;
                }
                String filter =
                        end == close ? "" : " " + code.slice(close + 1, end + 1).text();
                around.add(code.text(start, i));
                calls.add(new Call(code.lower(i), distinct, argument.text(), filter));
                i = end + 1;
                start = i;
            } else if (code.get(i).kind() == Token.Kind.SYMBOL || code.isDigits(i) || SCALARS.contains(code.lower(i))) {
                i++;
            } else {
                return false;
            }
        }
        around.add(code.text(start, code.size()));
        return !calls.isEmpty();
    }

    private static boolean isOneValue(Tokens argument) {
        for (int i = 0; i < argument.size(); i = argument.is(i, "(") ? argument.closing(i) + 1 : i + 1) {
            if (Set.of(",", "order", "all", "having", "limit", "nulls").contains(argument.lower(i))) {
                return false;
            }
        }
        return argument.size() == 1 || (argument.size() > 1 && !argument.is(argument.size() - 1, "*"));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Measure measure && plain.equals(measure.plain);
    }

    @Override
    public int hashCode() {
        return plain.hashCode();
    }
}
