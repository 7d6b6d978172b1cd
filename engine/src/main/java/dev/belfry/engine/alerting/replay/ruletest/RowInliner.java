package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.rules.sql.Lexer;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Token;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a test's rows into statements, in place of the tables that they name. */
final class RowInliner {
    private static final Token NOTHING = new Token(Token.Kind.SPACE, "");
    private static final Set<String> CLAUSES = Set.of(
            "where",
            "group",
            "having",
            "qualify",
            "window",
            "order",
            "limit",
            "offset",
            "fetch",
            "union",
            "except",
            "intersect",
            "minus");
    private static final Set<String> JOINS = Set.of(
            "join",
            "inner",
            "left",
            "right",
            "full",
            "cross",
            "natural",
            "asof",
            "semi",
            "anti",
            "positional",
            "on",
            "using",
            "pivot",
            "unpivot");

    /** Where a statement, or a pair of parentheses in it, has got to. */
    private enum Clause {
        SELECT,
        FROM,
        OTHER
    }

    private record Given(String name, String select) {}

    private final Syntax syntax;
    private final Map<List<String>, Given> tables = new HashMap<>();
    private final Consumer<String> read;

    /** @param read gets the name of a table whenever its rows are put in */
    RowInliner(Dialect dialect, Map<String, TestRows> given, Consumer<String> read) {
        this.syntax = dialect.syntax();
        this.read = read;
        given.forEach((name, rows) -> tables.put(
                parts(Lexer.tokens(syntax, Names.table(syntax, name))),
                new Given(name, rows.folded(syntax).select(dialect))));
    }

    String into(String sql) {
        List<Token> tokens = Lexer.tokens(syntax, sql);
        StringBuilder inlined = new StringBuilder();
        Deque<Clause> clauses = new ArrayDeque<>(List.of(Clause.OTHER));
        boolean atTable = false;
        Token previous = NOTHING;
        for (int start = 0, end; start < tokens.size(); start = end) {
            end = endOfName(tokens, start);
            List<Token> piece = tokens.subList(start, end);
            boolean isTable = atTable
                    && isName(piece.get(0))
                    && !next(tokens, end).is("(")
                    && !isDefinedBefore(piece, tokens.subList(0, start));
            Given given = isTable ? givenFor(parts(piece)) : null;
            if (given == null) {
                piece.forEach(token -> inlined.append(token.text()));
            } else {
                read.accept(given.name());
                inlined.append('(').append(given.select()).append(')');
                inlined.append(
                        isAlias(next(tokens, end))
                                ? ""
                                : " " + tokens.get(end - 1).text());
            }
            if (!piece.get(0).isBlank()) {
                atTable = piece.size() == 1 && leadsToTable(piece.get(0), previous, atTable, clauses);
                previous = piece.get(0);
            }
        }
        return inlined.toString();
    }

    /** Follows the clauses, since FROM also stands in {@code extract(day from x)} and {@code is distinct from x}. */
    private static boolean leadsToTable(Token token, Token previous, boolean atTable, Deque<Clause> clauses) {
        if (token.is("(")) {
            clauses.push(atTable ? Clause.FROM : Clause.OTHER);
            return atTable;
        }
        Clause clause = Objects.requireNonNullElse(clauses.poll(), Clause.OTHER);
        if (token.is(")")) {
            return false;
        }
        boolean opensFrom = token.is("from") && clause == Clause.SELECT && !previous.is("distinct");
        boolean endsFrom = token.is("select")
                || (atTable && token.is("with"))
                || (clause == Clause.FROM && CLAUSES.contains(lower(token)));
        clauses.push(opensFrom ? Clause.FROM : endsFrom ? Clause.SELECT : clause);
        return opensFrom || (clause == Clause.FROM && (token.is("join") || token.is(",")));
    }

    /** Whether a WITH has given the name to a query of its own, as in {@code with orders as (...)}. */
    private static boolean isDefinedBefore(List<Token> name, List<Token> before) {
        if (name.size() > 1 || before.stream().noneMatch(token -> token.is("with"))) {
            return false;
        }
        List<Token> code = before.stream().filter(token -> !token.isBlank()).toList();
        for (int i = 0; i + 2 < code.size(); i++) {
            if (code.get(i + 1).is("as")
                    && code.get(i + 2).is("(")
                    && parts(code.subList(i, i + 1)).equals(parts(name))) {
                return closes(code.subList(i + 2, code.size()));
            }
        }
        return false;
    }

    /** Whether the parenthesis at the start is closed. */
    private static boolean closes(List<Token> code) {
        int depth = 0;
        for (Token token : code) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0) {
                return true;
            }
        }
        return false;
    }

    /** A test may leave out the database and the schema. The longest name that fits wins. */
    private @Nullable Given givenFor(List<String> parts) {
        return IntStream.range(0, parts.size())
                .mapToObj(first -> tables.get(parts.subList(first, parts.size())))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static int endOfName(List<Token> tokens, int start) {
        int end = start + 1;
        while (end + 1 < tokens.size()
                && isName(tokens.get(end - 1))
                && tokens.get(end).is(".")
                && isName(tokens.get(end + 1))) {
            end += 2;
        }
        return end;
    }

    private static List<String> parts(List<Token> name) {
        return name.stream()
                .filter(RowInliner::isName)
                .flatMap(part -> Stream.of(lower(part).replaceAll("[\"`]", "").split("\\.")))
                .toList();
    }

    private static Token next(List<Token> tokens, int from) {
        return tokens.subList(from, tokens.size()).stream()
                .filter(token -> !token.isBlank())
                .findFirst()
                .orElse(NOTHING);
    }

    private static boolean isName(Token token) {
        return token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.QUOTED_NAME;
    }

    private static boolean isAlias(Token token) {
        return isName(token) && !CLAUSES.contains(lower(token)) && !JOINS.contains(lower(token));
    }

    private static String lower(Token token) {
        return token.text().toLowerCase(Locale.ROOT);
    }
}
