package dev.belfry.rules.sql;

import dev.belfry.rules.model.TableId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The tables that a statement names in its FROM clauses. */
public final class TablesRead {
    private static final Set<String> AFTER_FROM = Set.of(
            "where",
            "group",
            "having",
            "window",
            "qualify",
            "order",
            "limit",
            "union",
            "intersect",
            "except",
            "select");

    private TablesRead() {}

    /** In the order of their first mention. */
    public static List<TableId> by(Syntax syntax, String sql) {
        Tokens code = Tokens.of(syntax, sql);
        Set<String> subqueries = IntStream.range(0, code.size())
                .filter(i -> code.is(i + 1, "as") && (code.is(i + 2, "(") || code.is(i + 2, "materialized")))
                .mapToObj(i -> Names.shown(code.lower(i)))
                .collect(Collectors.toSet());
        Set<TableId> tables = new LinkedHashSet<>();
        Deque<Boolean> outside = new ArrayDeque<>();
        boolean inFrom = false;
        boolean tableIsNext = false;
        for (int i = 0; i < code.size(); i++) {
            String word = code.is(i - 1, ".") ? "" : code.lower(i);
            if (word.equals("(") || word.equals("[")) {
                outside.push(inFrom);
                inFrom = tableIsNext;
                continue;
            }
            if (word.equals(")") || word.equals("]")) {
                inFrom = !outside.isEmpty() && outside.pop();
            } else if (AFTER_FROM.contains(word) || (tableIsNext && (word.equals("with") || word.equals("values")))) {
                inFrom = false;
            } else if (tableIsNext && !word.equals("lateral")) {
                tableAt(syntax, code, i, subqueries).ifPresent(tables::add);
            }
            tableIsNext = startsFrom(code, i) || word.equals("join") || (inFrom && word.equals(","));
            inFrom |= tableIsNext;
        }
        return List.copyOf(tables);
    }

    /** EXTRACT(YEAR FROM ts) and IS DISTINCT FROM name no table. */
    private static boolean startsFrom(Tokens code, int i) {
        return code.is(i, "from") && !code.is(i - 1, "distinct") && !(code.is(i - 2, "(") && code.is(i - 3, "extract"));
    }

    private static Optional<TableId> tableAt(Syntax syntax, Tokens code, int start, Set<String> subqueries) {
        int end = start;
        while (isName(code, end) && code.is(end + 1, ".")) {
            end += 2;
        }
        if (!isName(code, end)
                || code.is(end + 1, "(")
                || (end == start && subqueries.contains(Names.shown(code.lower(end))))) {
            return Optional.empty();
        }
        return Optional.of(Names.tableId(
                syntax,
                IntStream.rangeClosed(start, end)
                        .mapToObj(at -> code.get(at).text())
                        .collect(Collectors.joining())));
    }

    private static boolean isName(Tokens code, int i) {
        return i < code.size()
                && (code.get(i).kind() == Token.Kind.WORD || code.get(i).kind() == Token.Kind.QUOTED_NAME);
    }
}
