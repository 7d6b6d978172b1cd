package dev.belfry.rules.sql;

import java.util.LinkedHashSet;
import java.util.Set;

/** Finds the names in an expression that may be columns of its table. It errs towards words that are not. */
public final class ColumnMentions {
    private static final Set<String> KEYWORDS = Set.of(
            "all",
            "and",
            "any",
            "as",
            "asc",
            "at",
            "between",
            "by",
            "case",
            "desc",
            "distinct",
            "else",
            "end",
            "false",
            "from",
            "group",
            "in",
            "interval",
            "is",
            "like",
            "not",
            "null",
            "or",
            "order",
            "precision",
            "then",
            "true",
            "when",
            "where",
            "with",
            "within");

    /** A word after one of these is a type, a unit or a field. */
    private static final Set<String> BEFORE_OTHER_NAMES = Set.of("as", ":", "::", ".", "at", "with", "without");

    /** Functions whose first argument is a unit. */
    private static final Set<String> TAKE_A_UNIT = Set.of(
            "extract",
            "dateadd",
            "datediff",
            "date_part",
            "date_trunc",
            "timeadd",
            "timediff",
            "timestampadd",
            "timestampdiff");

    private ColumnMentions() {}

    /** Each as the database stores it. A subquery's names are left out. */
    public static Set<String> in(Syntax syntax, String sql) {
        Tokens tokens = Tokens.of(syntax, sql);
        Set<String> names = new LinkedHashSet<>();
        int i = 0;
        while (i < tokens.size()) {
            if (tokens.is(i, "(") && (tokens.is(i + 1, "select") || tokens.is(i + 1, "with"))) {
                i = tokens.closing(i);
            } else if (mayBeColumn(tokens, i)) {
                names.add(Names.tableId(syntax, tokens.get(i).text()).name());
            }
            i++;
        }
        return names;
    }

    private static boolean mayBeColumn(Tokens tokens, int i) {
        Token token = tokens.get(i);
        if (Names.label(token.text()).isEmpty() || token.kind() == Token.Kind.STRING) {
            return false;
        }
        boolean isUnit =
                tokens.is(i - 2, "interval") || (tokens.is(i - 1, "(") && TAKE_A_UNIT.contains(tokens.lower(i - 2)));
        boolean typesALiteral = i + 1 < tokens.size() && tokens.get(i + 1).kind() == Token.Kind.STRING;
        return !KEYWORDS.contains(tokens.lower(i))
                && !BEFORE_OTHER_NAMES.contains(tokens.lower(i - 1))
                && !tokens.is(i + 1, "(")
                && !isUnit
                && !typesALiteral;
    }
}
