package dev.belfry.engine.querying.plan.measure;

import dev.belfry.engine.querying.source.Arithmetic;
import dev.belfry.engine.querying.source.databases.Databases;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/** Keeps the fraction of a quotient of aggregates, and of an average, on the databases that would cut it off. */
final class TrueDivision {
    private TrueDivision() {}

    static String of(Syntax syntax, String measure) {
        Arithmetic arithmetic = Databases.dialect(syntax).arithmetic();
        String one = arithmetic.factorForFraction();
        String factor = one.isEmpty() ? "" : " * " + one + " ";
        Tokens code = Tokens.of(syntax, measure);
        StringBuilder text = new StringBuilder();
        int endOfAverage = 0;
        BitSet divisions = amongAggregates(code);
        for (int i = 0; i < code.size(); i++) {
            if (arithmetic.roundsAveragesToScale() && code.is(i, "avg") && code.is(i + 1, "(")) {
                endOfAverage = code.closing(i + 1);
            }
            if (divisions.get(i)) {
                text.append(factor);
            } else if (i < endOfAverage && code.is(i - 1, ".") && code.lower(i).matches("0+")) {
                // Whoever writes 1.0 for 1 wants a fraction, and 1.0e0 is the same number as a double.
                text.append("0e");
            }
            text.append(code.text(i, i + 1));
        }
        return text.toString();
    }

    /** One level of parentheses, with the places of its own slashes. */
    private static final class Level {
        final List<Integer> slashes = new ArrayList<>();
        boolean holdsAnAggregate;
    }

    /**
     * The places of the slashes that divide aggregates. Aggregates do not nest, so parentheses that hold one are not
     * within another, where a row's values are divided.
     */
    private static BitSet amongAggregates(Tokens code) {
        BitSet found = new BitSet();
        Deque<Level> outer = new ArrayDeque<>();
        Level level = new Level();
        for (int i = 0; i < code.size(); i++) {
            level.holdsAnAggregate |= Call.isKnown(code.lower(i)) && code.is(i + 1, "(");
            if (code.is(i, "/")) {
                level.slashes.add(i);
            } else if (code.is(i, "(")) {
                outer.push(level);
                level = new Level();
            } else if (code.is(i, ")")) {
                Level closed = level;
                level = outer.pop();
                if (closed.holdsAnAggregate) {
                    closed.slashes.forEach(found::set);
                    level.holdsAnAggregate = true;
                }
            }
        }
        level.slashes.forEach(found::set);
        return found;
    }
}
