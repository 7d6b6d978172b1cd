package dev.belfry.rules.sql;

import dev.belfry.rules.sql.Token.Kind;
import java.util.Locale;
import java.util.Set;

/**
 * What an author's SQL may hold. Each method gives the SQL without its comments and closing semicolon, or throws an
 * {@link IllegalArgumentException} with the cause.
 */
public final class AuthorSql {
    private static final Set<String> READS = Set.of("select", "with");

    /** The time to analyse SQL grows with its length times its depth. */
    private static final int DEEPEST = 500;

    private AuthorSql() {}

    /** One expression or condition, which cannot reach out of the parentheses that are put around it. */
    public static String fragment(Syntax syntax, String sql) {
        Tokens code = inspect(syntax, sql);
        requireOneExpression(code);
        return withoutComments(syntax, code);
    }

    /** One statement that only reads. */
    public static String query(Syntax syntax, String sql) {
        Tokens code = inspect(syntax, sql);
        String verb = verb(code);
        if (!READS.contains(verb) && !(verb.equals("show") && syntax == Syntax.SNOWFLAKE)) {
            throw new IllegalArgumentException(
                    "a query must start with SELECT or WITH (or SHOW, on Snowflake), not with "
                            + (verb.contains("${") ? "a variable" : verb.toUpperCase(Locale.ROOT)));
        }
        return withoutComments(syntax, code);
    }

    public static boolean isShow(Syntax syntax, String query) {
        return verb(Tokens.of(syntax, query)).equals("show");
    }

    /** To MySQL, two minus signs start a comment only before a space, and a space is what takes a comment's place. */
    private static String withoutComments(Syntax syntax, Tokens code) {
        String sql = code.withoutComments();
        if (sql.contains("--") && Lexer.tokens(syntax, sql).stream().anyMatch(token -> token.kind() == Kind.COMMENT)) {
            throw new IllegalArgumentException("put a space after a \"--\" that starts a comment");
        }
        return sql;
    }

    private static String verb(Tokens code) {
        int first = 0;
        while (code.is(first, "(")) {
            first++;
        }
        return code.lower(first);
    }

    private static Tokens inspect(Syntax syntax, String sql) {
        Tokens all = Tokens.of(syntax, sql);
        int end = all.size();
        while (all.is(end - 1, ";")) {
            end--;
        }
        if (end == 0) {
            throw new IllegalArgumentException("there is no SQL here");
        }
        Tokens code = all.slice(0, end);
        requireBalance(code);
        for (int i = 0; i < code.size(); i++) {
            requireHarmless(syntax, code, i);
            requireNoSideEffect(syntax, code, i);
        }
        return code;
    }

    private static void requireBalance(Tokens code) {
        int depth = 0;
        for (int i = 0; i < code.size(); i++) {
            depth += code.is(i, "(") ? 1 : code.is(i, ")") ? -1 : 0;
            if (depth < 0) {
                throw new IllegalArgumentException("a \")\" has no \"(\" before it");
            }
            if (depth > DEEPEST) {
                throw new IllegalArgumentException(
                        "parentheses nest more than " + DEEPEST + " deep, which is the limit");
            }
        }
        if (depth > 0) {
            throw new IllegalArgumentException("a \"(\" is never closed");
        }
    }

    private static void requireOneExpression(Tokens code) {
        int depth = 0;
        for (int i = 0; i < code.size(); i++) {
            depth += switch (code.lower(i)) {
                case "(", "[", "{" -> 1;
                case ")", "]", "}" -> -1;
                default -> 0;
            };
            if (depth == 0 && code.is(i, ",")) {
                throw new IllegalArgumentException(
                        "this must be one expression; where several are allowed, list them as in [tenant, job]");
            }
            if (depth == 0 && code.is(i, "as") && i > 0 && !code.is(i - 1, ".") && !code.is(i - 1, ":")) {
                throw new IllegalArgumentException(
                        "an expression takes no AS; remove it, or name a column with a map, as in {day: date(ts)}");
            }
        }
    }

    private static void requireHarmless(Syntax syntax, Tokens code, int i) {
        Token token = code.get(i);
        if (token.is(";")) {
            throw new IllegalArgumentException("only one statement is allowed; remove the \";\"");
        }
        // Such a string goes on with the escapes of the first, so it may end elsewhere than it seems to.
        if (i > 0 && token.kind() == Kind.STRING && code.get(i - 1).text().regionMatches(true, 0, "e'", 0, 2)) {
            throw new IllegalArgumentException("a string follows an E'...' string; join them with ||");
        }
        if (syntax == Syntax.SNOWFLAKE && token.is("-") && code.is(i + 1, ">") && code.is(i + 2, ">")) {
            throw new IllegalArgumentException("only one statement is allowed; remove the \"->>\"");
        }
        if (token.kind() == Kind.WORD && !code.is(i - 1, ".") && !code.is(i - 1, ":") && writes(syntax, code, i)) {
            throw new IllegalArgumentException("a rule can only read, so it cannot use "
                    + token.text().toUpperCase(Locale.ROOT) + "; if that is a column, put double quotes around it");
        }
    }

    private static void requireNoSideEffect(Syntax syntax, Tokens code, int i) {
        Token token = code.get(i);
        boolean escaped = token.kind() == Kind.QUOTED_NAME && code.is(i - 1, "&") && code.is(i - 2, "u");
        boolean computed = token.is("identifier") && code.is(i + 3, ")") && code.is(i + 4, "(");
        if ((syntax == Syntax.POSTGRES && escaped) || (syntax == Syntax.SNOWFLAKE && computed)) {
            throw new IllegalArgumentException("write names as they are, without U& or IDENTIFIER");
        }
        // After a dot, a function needs no parentheses.
        if (!code.is(i + 1, "(") && !code.is(i - 1, ".")) {
            return;
        }
        String name = token.unquoted().toLowerCase(Locale.ROOT);
        if (syntax.hasSideEffects(name) || (isTableFunction(code, i) && !syntax.allowsTableFunction(name))) {
            throw new IllegalArgumentException(cannotCall(token.unquoted()));
        }
    }

    public static String cannotCall(String function) {
        return "a rule can only read tables, so it cannot call " + function
                + "; if it is safe, ask for a view that calls it";
    }

    /** Whether this is the last part of the name in {@code TABLE(catalog.schema.name(}. */
    private static boolean isTableFunction(Tokens code, int i) {
        if (!code.is(i + 1, "(") || code.get(i).kind() == Kind.SYMBOL || READS.contains(code.lower(i))) {
            return false;
        }
        int first = i;
        while (code.is(first - 1, ".")) {
            first -= 2;
        }
        return code.is(first - 1, "(") && code.is(first - 2, "table");
    }

    /** Most of these words are also good names for a column or a function, so their neighbours decide. */
    private static boolean writes(Syntax syntax, Tokens code, int i) {
        String word = code.lower(i);
        boolean mayStartStatement = i == 0 || code.is(i - 1, "(") || code.is(i - 1, ")");
        return switch (word) {
            case "into" -> true;
            case "procedure" -> code.is(i - 1, "as") && code.is(i + 1, "(") && syntax == Syntax.SNOWFLAKE;
            case "update" ->
                code.is(i - 1, "for")
                        || (mayStartStatement
                                && code.slice(i, Math.min(code.size(), i + 10)).has("set"));
            case "delete" -> mayStartStatement && code.is(i + 1, "from");
            default -> false;
        };
    }
}
