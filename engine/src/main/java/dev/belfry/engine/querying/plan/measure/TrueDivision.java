package dev.belfry.engine.querying.plan.measure;

import dev.belfry.engine.querying.source.databases.Databases;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Tokens;
import java.util.stream.IntStream;

/** Keeps the fraction of a quotient of aggregates, on the databases that would cut it off. */
final class TrueDivision {
    private TrueDivision() {}

    static String of(Syntax syntax, String measure) {
        String one = Databases.dialect(syntax).arithmetic().factorForFraction();
        String factor = one.isEmpty() ? "" : " * " + one + " ";
        Tokens code = Tokens.of(syntax, measure);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < code.size(); i++) {
            text.append(code.is(i, "/") && isAmongAggregates(code, i) ? factor : "")
                    .append(code.text(i, i + 1));
        }
        return text.toString();
    }

    /** Aggregates do not nest, so parentheses that hold one are not within another, where a row's values are divided. */
    private static boolean isAmongAggregates(Tokens code, int slash) {
        int open = slash;
        while (open >= 0 && !(code.is(open, "(") && code.closing(open) > slash)) {
            open--;
        }
        return open < 0
                || IntStream.range(open, code.closing(open))
                        .anyMatch(i -> Call.isKnown(code.lower(i)) && code.is(i + 1, "("));
    }
}
