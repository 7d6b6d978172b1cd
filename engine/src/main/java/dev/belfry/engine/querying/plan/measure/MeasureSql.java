package dev.belfry.engine.querying.plan.measure;

import dev.belfry.engine.querying.plan.sql.SqlClock;
import dev.belfry.engine.support.Caches;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Token;
import dev.belfry.rules.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An aggregate expression, and as much as is plainly understood of it. Those that give the same SQL are equal. */
public final class MeasureSql {
    private static final Map<Text, MeasureSql> PARSED = Caches.whileUsed();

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

    private record Text(Syntax syntax, String sql) {}

    private final String typed;
    private final String plain;
    private final List<Call> calls = new ArrayList<>();

    /** The text before, between and after the calls. */
    private final List<String> around = new ArrayList<>();

    private final boolean groupable;
    private final boolean understood;
    private final boolean additive;
    private final @Nullable Formula formula;

    private MeasureSql(Text text) {
        typed = TrueDivision.of(text.syntax(), text.sql());
        Tokens code = Tokens.of(text.syntax(), typed);
        groupable = !code.has("select") && !code.has("over");
        understood = split(code) && groupable;
        Term term = TermParser.parse(text.syntax(), around, calls);
        additive = term != null && term.isTotal();
        formula = term != null && understood && SqlClock.isSteady(code) ? Formula.of(text.syntax(), term) : null;
        plain = sql("");
    }

    public static MeasureSql of(Syntax syntax, String sql) {
        return PARSED.computeIfAbsent(new Text(syntax, sql), MeasureSql::new);
    }

    /** As the author typed it, but for its divisions. */
    public String typed() {
        return typed;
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

    /** Whether it is a count or a sum, for which a period without rows is 0. It may be scaled, rounded or added up. */
    public boolean isAdditive() {
        return additive;
    }

    /** Its aggregates without the arithmetic around them, or all of it if they cannot be told apart. */
    public List<String> aggregates() {
        return understood ? calls.stream().map(call -> call.sql("")).toList() : List.of(plain);
    }

    /** The aggregate, if one call is all there is. */
    public Optional<Call> soleCall() {
        return understood && calls.size() == 1 && around.stream().allMatch(String::isBlank)
                ? Optional.of(calls.get(0))
                : Optional.empty();
    }

    /**
     * Over the rows that meet a condition, or all if it is empty. Arithmetic is skipped when there are none, since it
     * might divide by zero.
     */
    public String sql(String condition) {
        if (soleCall().isPresent()) {
            return calls.get(0).sql(condition);
        }
        StringBuilder text = new StringBuilder(understood ? around.get(0) : typed);
        for (int i = 0; understood && i < calls.size(); i++) {
            text.append(calls.get(i).sql(condition)).append(' ').append(around.get(i + 1));
        }
        return "CASE WHEN " + Call.COUNT.sql(condition) + " > 0 THEN ("
                + text.toString().strip() + ") END";
    }

    /** Finds the calls and the text around them. False if there is anything else that might be an aggregate. */
    private boolean split(Tokens code) {
        boolean known = true;
        int start = 0;
        for (int i = 0; i < code.size(); ) {
            if (Call.isKnown(code.lower(i)) && code.is(i + 1, "(")) {
                int close = code.closing(i + 1);
                int end = code.is(close + 1, "filter") && code.is(close + 2, "(") ? code.closing(close + 2) : close;
                boolean distinct = code.is(i + 2, "distinct");
                Tokens argument = code.slice(distinct ? i + 3 : i + 2, close);
                String filter =
                        end == close ? "" : " " + code.slice(close + 1, end + 1).text();
                known &= isOneValue(argument);
                around.add(code.text(start, i));
                calls.add(new Call(code.lower(i), distinct, argument.text(), filter));
                i = end + 1;
                start = i;
            } else {
                known &= code.get(i).kind() == Token.Kind.SYMBOL || code.isDigits(i) || SCALARS.contains(code.lower(i));
                i++;
            }
        }
        around.add(code.text(start, code.size()));
        return known && !calls.isEmpty();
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
        return other instanceof MeasureSql measure && plain.equals(measure.plain);
    }

    @Override
    public int hashCode() {
        return plain.hashCode();
    }
}
