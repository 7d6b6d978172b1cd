package dev.belfry.rules.sql;

import dev.belfry.rules.model.TableId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The tables that a statement names after FROM or JOIN. One that follows a comma is missed. */
public final class TablesRead {
    private TablesRead() {}

    /** In the order of their first mention. */
    public static List<TableId> by(Syntax syntax, String sql) {
        Tokens code = Tokens.of(syntax, sql);
        Set<String> subqueries = new HashSet<>();
        IntStream.range(0, code.size())
                .filter(i -> code.is(i + 1, "as") && (code.is(i + 2, "(") || code.is(i + 2, "materialized")))
                .forEach(i -> subqueries.add(Names.shown(code.lower(i))));
        List<TableId> tables = new ArrayList<>();
        for (int i = 0; i < code.size(); i++) {
            // EXTRACT(YEAR FROM ts) and IS DISTINCT FROM name no table.
            boolean from = code.is(i, "from")
                    && !code.is(i - 1, "distinct")
                    && !(code.is(i - 2, "(") && code.is(i - 3, "extract"));
            if (from || code.is(i, "join")) {
                int start = i + 1;
                while (code.is(start, "(")) {
                    start++;
                }
                int end = start;
                while (isName(code, end) && code.is(end + 1, ".")) {
                    end += 2;
                }
                boolean subquery = end == start
                        && (subqueries.contains(Names.shown(code.lower(end)))
                                || code.is(end, "select")
                                || code.is(end, "with"));
                if (isName(code, end) && !subquery && !code.is(end + 1, "(")) {
                    tables.add(Names.tableId(
                            syntax,
                            IntStream.rangeClosed(start, end)
                                    .mapToObj(at -> code.get(at).text())
                                    .collect(Collectors.joining())));
                }
            }
        }
        return tables.stream().distinct().toList();
    }

    private static boolean isName(Tokens code, int i) {
        return i < code.size()
                && (code.get(i).kind() == Token.Kind.WORD || code.get(i).kind() == Token.Kind.QUOTED_NAME);
    }
}
