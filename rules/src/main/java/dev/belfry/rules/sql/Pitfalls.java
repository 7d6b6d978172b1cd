package dev.belfry.rules.sql;

import dev.belfry.rules.sql.Token.Kind;
import dev.belfry.rules.text.Variables;
import dev.belfry.rules.text.Variables.Use;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** SQL that a database accepts, and that is seldom what its author meant. */
public final class Pitfalls {
    private static final Set<String> AGGREGATES = words(
            "count count_if countif sum avg min max median stddev variance approx_count_distinct approx_percentile quantile_cont");
    private static final Set<String> BETWEEN_CONDITIONS =
            words("and or case when then else end where having on select");
    private static final Set<String> COMPARISONS = words("= < > ~ is in like ilike between");
    private static final Set<String> NO_COLUMNS = words("is not null true false in like ilike between distinct interval"
            + " current_date current_timestamp localtimestamp");

    /** The time for each variable grows with the length of its condition. */
    private static final int MOST_EXAMINED = 100;

    private Pitfalls() {}

    /** A variable that is a value where only a name makes sense: {@code count(${c})} counts every row. */
    public static Optional<Use> valueInPlaceOfName(Tokens code) {
        return IntStream.range(0, code.size())
                // Only the first item of a list needs to be examined.
                .filter(i -> isValue(code.get(i)) && !code.is(i - 1, ","))
                .limit(MOST_EXAMINED)
                .filter(i -> isInName(code, i) || isAggregated(code, i) || isComparedWithConstant(code, i))
                .mapToObj(i -> Variables.in(code.get(i).text()).get(0))
                .findFirst();
    }

    private static boolean isValue(Token token) {
        return token.kind() == Kind.VARIABLE
                && Variables.in(token.text()).get(0).form() == null
                && SqlVariables.timeOf(token).isEmpty();
    }

    private static boolean isInName(Tokens code, int i) {
        // EXTRACT, SUBSTRING and TRIM have a FROM too, and so has IS DISTINCT FROM.
        boolean table = code.is(i - 1, "from")
                && !code.is(i - 2, "distinct")
                && !code.is(i - 3, "(")
                && !code.is(i + 1, ")")
                && !code.is(i + 1, "for");
        return table
                || code.is(i - 1, "join")
                || code.is(i - 1, "by")
                || code.is(i - 1, ".")
                || code.is(i + 1, ".")
                || code.is(i + 1, "(");
    }

    private static boolean isAggregated(Tokens code, int i) {
        int call = i;
        while (call >= 0 && !isColumn(code, call)) {
            call--;
        }
        return AGGREGATES.contains(code.lower(call))
                && code.closing(call + 1) > i
                && !hasColumn(code, call + 1, code.closing(call + 1));
    }

    private static boolean isComparedWithConstant(Tokens code, int i) {
        int start = i;
        while (start > 0 && !BETWEEN_CONDITIONS.contains(code.lower(start - 1))) {
            start--;
        }
        int end = i;
        boolean compared = false;
        for (; end < code.size() && !BETWEEN_CONDITIONS.contains(code.lower(end)); end++) {
            compared |= COMPARISONS.contains(code.lower(end));
        }
        return compared && !hasColumn(code, start, end);
    }

    private static boolean hasColumn(Tokens code, int from, int to) {
        return IntStream.range(from, to).anyMatch(i -> isColumn(code, i));
    }

    /** Whatever may differ from row to row, or from group to group. */
    private static boolean isColumn(Tokens code, int i) {
        String word = code.lower(i);
        return switch (code.get(i).kind()) {
            case QUOTED_NAME -> true;
            case VARIABLE -> word.endsWith(":identifier}");
            case WORD ->
                code.is(i + 1, "(")
                        ? AGGREGATES.contains(word)
                        : !(code.isDigits(i) || NO_COLUMNS.contains(word) || BETWEEN_CONDITIONS.contains(word));
            default -> false;
        };
    }

    private static Set<String> words(String spaced) {
        return Set.of(spaced.split(" "));
    }
}
