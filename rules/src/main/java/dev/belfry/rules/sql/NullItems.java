package dev.belfry.rules.sql;

import dev.belfry.rules.text.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Makes a null in a list param mean NULL. In SQL it matches no row after IN, and hides every row after NOT IN. */
public final class NullItems {
    /** What can stand just before the left side of an IN. */
    private static final Set<String> BOUNDARIES =
            Set.of(",", "and", "or", "not", "when", "then", "else", "where", "on", "having", "qualify", "select");

    private NullItems() {}

    /** @param isNull whether the variable of this name stands for a null item */
    public static String rewrite(Syntax syntax, String sql, Predicate<String> isNull) {
        Tokens code = Tokens.of(syntax, sql);
        for (int in = 1; in < code.size(); in++) {
            if (code.is(in, "in") && code.is(in + 1, "(")) {
                List<String> items = items(code, in + 1);
                List<String> values = items.stream()
                        .filter(item -> Variables.only(item)
                                .map(Variables.Use::name)
                                .filter(isNull)
                                .isEmpty())
                        .toList();
                if (values.size() < items.size()) {
                    return rewrite(syntax, withTestForNull(code, in, values), isNull);
                }
            }
        }
        return sql;
    }

    private static List<String> items(Tokens code, int open) {
        List<String> items = new ArrayList<>();
        int close = code.closing(open);
        for (int start = open + 1, i = start; i <= close; i = code.is(i, "(") ? code.closing(i) + 1 : i + 1) {
            if (i == close || code.is(i, ",")) {
                items.add(code.text(start, i).strip());
                start = i + 1;
            }
        }
        return items;
    }

    private static String withTestForNull(Tokens code, int in, List<String> values) {
        boolean negated = code.is(in - 1, "not");
        int end = negated ? in - 1 : in;
        int start = startOfOperand(code, end);
        String operand = code.text(start, end).strip();
        String test = "(" + operand + ") IS NULL";
        if (!values.isEmpty()) {
            test += " OR " + operand + " IN (" + String.join(", ", values) + ")";
        }
        return code.text(0, start)
                + (negated ? "(NOT (" + test + ")) " : "(" + test + ") ")
                + code.text(code.closing(in + 1) + 1, code.size());
    }

    private static int startOfOperand(Tokens code, int end) {
        int depth = 0;
        for (int i = end - 1; i >= 0; i--) {
            depth += switch (code.lower(i)) {
                case ")", "]", "end" -> 1;
                case "(", "[", "case" -> -1;
                default -> 0;
            };
            if (depth < 0 || (depth == 0 && BOUNDARIES.contains(code.lower(i)))) {
                return i + 1;
            }
        }
        return 0;
    }
}
