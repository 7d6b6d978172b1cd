package dev.belfry.rules.sql;

import dev.belfry.rules.sql.Token.Kind;
import dev.belfry.rules.text.Variables;
import dev.belfry.rules.text.Variables.Use;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts values into SQL so that they never become code. Variable names ignore case. */
public final class SqlVariables {
    public static final String WINDOW_START = "window_start";
    public static final String WINDOW_END = "window_end";
    public static final String NOW = "now";

    private static final Set<String> TIMES = Set.of(WINDOW_START, WINDOW_END, NOW);
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,40}(\\.\\d{1,40})?");

    private static final Pattern PLAIN_NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,39})(\\.\\d{1,40})?");
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%");
    private static final Set<String> ORDER = Set.of("<", "<=", ">", ">=", "between");

    private final Syntax syntax;
    private final Map<String, ? extends @Nullable String> values;

    private SqlVariables(Syntax syntax, Map<String, ? extends @Nullable String> values) {
        this.syntax = syntax;
        this.values = values;
    }

    /**
     * A bare variable becomes NULL, a string literal or, in arithmetic, a number. One within quotes becomes part of that
     * string or name. {@code ${name:identifier}} is a name or part of one, and {@code ${name:number}} a number. The
     * variables of {@link #fillTimes} stay.
     *
     * @throws IllegalArgumentException if a variable is unknown, or its value cannot stand where it is used
     */
    public static String fill(Syntax syntax, String sql, Map<String, ? extends @Nullable String> values) {
        return sql.contains("${") ? new SqlVariables(syntax, values).fill(Lexer.tokens(syntax, sql)) : sql;
    }

    /** Puts ready SQL in place of {@code ${window_start}}, {@code ${window_end}} and {@code ${now}}, quoted or bare. */
    public static String fillTimes(Syntax syntax, String sql, String windowStart, String windowEnd, String now) {
        Map<String, String> times = Map.of(WINDOW_START, windowStart, WINDOW_END, windowEnd, NOW, now);
        return Lexer.tokens(syntax, sql).stream()
                .map(token -> timeOf(token).map(times::get).orElse(token.text()))
                .collect(Collectors.joining());
    }

    /** Which of {@link #WINDOW_START}, {@link #WINDOW_END} and {@link #NOW} the SQL uses. */
    public static Set<String> timesIn(Syntax syntax, String sql) {
        return sql.contains("${")
                ? Lexer.tokens(syntax, sql).stream()
                        .flatMap(token -> timeOf(token).stream())
                        .collect(Collectors.toSet())
                : Set.of();
    }

    static Optional<String> timeOf(Token token) {
        return whole(token).map(use -> use.name().toLowerCase(Locale.ROOT)).filter(TIMES::contains);
    }

    /** The variable that a token consists of, bare or in plain quotes. */
    private static Optional<Use> whole(Token token) {
        String text = token.text();
        return Variables.only(
                token.kind() == Kind.STRING && text.startsWith("'") ? text.substring(1, text.length() - 1) : text);
    }

    private String fill(List<Token> tokens) {
        StringBuilder filled = new StringBuilder();
        boolean afterString = false;
        for (int start = 0, end; start < tokens.size(); start = end) {
            end = endOfName(tokens, start);
            Token token = tokens.get(start);
            String text = end - start > 1 ? joinedName(tokens.subList(start, end)) : fill(tokens, start);
            boolean isString = token.kind() == Kind.STRING || (token.kind() == Kind.VARIABLE && text.startsWith("'"));
            // Neighbouring strings run together, and then the escapes of the first would apply to the second.
            if (afterString && isString) {
                throw new IllegalArgumentException(token.text() + " follows a string; make one string of the two");
            }
            afterString = token.isBlank() ? afterString : isString;
            filled.append(text);
        }
        return filled.toString();
    }

    private static int endOfName(List<Token> tokens, int start) {
        int end = start;
        while (end < tokens.size()
                && (tokens.get(end).kind() == Kind.WORD || tokens.get(end).kind() == Kind.VARIABLE)) {
            end++;
        }
        return Math.max(end, start + 1);
    }

    private String joinedName(List<Token> parts) {
        String typed = parts.stream().map(Token::text).collect(Collectors.joining());
        for (Use use : Variables.in(typed)) {
            if (!use.hasForm("identifier")) {
                throw new IllegalArgumentException(use.typed() + " is a value, but stands in the name " + typed
                        + "; write ${" + use.name() + ":identifier}");
            }
        }
        return Names.part(syntax, typed, values);
    }

    private String fill(List<Token> tokens, int i) {
        Token token = tokens.get(i);
        if (token.isBlank() || !token.text().contains("${") || timeOf(token).isPresent()) {
            return token.text();
        }
        Optional<Use> whole = whole(token);
        if (whole.isPresent() && (token.kind() == Kind.VARIABLE || whole.get().form() == null)) {
            Use use = whole.get();
            boolean counts =
                    token.kind() == Kind.VARIABLE && use.form() == null && isNumber(use.valueIn(values), tokens, i);
            return bare(counts ? new Use(use.typed(), use.name(), "number") : use);
        }
        String filled = Variables.replace(token.text(), use -> escaped(token, use.textIn(values)));
        if (!List.of(new Token(token.kind(), filled)).equals(Lexer.tokens(syntax, filled))) {
            throw new IllegalArgumentException(
                    "a value would end the quotes of " + token.text() + "; use plain single quotes");
        }
        return filled;
    }

    /** A string takes the type of what it meets, so next to a column of integers '1.5' would be rounded or refused. */
    private static boolean isNumber(@Nullable String value, List<Token> tokens, int i) {
        if (value == null || !PLAIN_NUMBER.matcher(value).matches()) {
            return false;
        }
        String before = operator(tokens, i, -1);
        String after = operator(tokens, i, 1);
        boolean endsBetween = before.equals("and") && !after.endsWith("=") && !after.equals("<>");
        return ARITHMETIC.contains(before)
                || ARITHMETIC.contains(after)
                || (value.contains(".") && (ORDER.contains(before) || ORDER.contains(after) || endsBetween));
    }

    /** The word, or the run of symbols, on one side of a token. */
    private static String operator(List<Token> tokens, int i, int step) {
        StringBuilder run = new StringBuilder();
        for (int at = i + step; at >= 0 && at < tokens.size(); at += step) {
            Token token = tokens.get(at);
            if (token.kind() == Kind.SYMBOL && !"(),".contains(token.text())) {
                run.insert(step < 0 ? 0 : run.length(), token.text());
            } else if (!run.isEmpty() || !token.isBlank()) {
                return run.isEmpty() ? token.text().toLowerCase(Locale.ROOT) : run.toString();
            }
        }
        return run.toString();
    }

    private String bare(Use use) {
        if (use.hasForm("identifier")) {
            return Names.part(syntax, use.typed(), values);
        }
        if (use.form() != null && !use.hasForm("number")) {
            throw new IllegalArgumentException(
                    "unknown form in " + use.typed() + "; the forms are identifier and number");
        }
        String value = use.valueIn(values);
        if (value == null) {
            return "NULL";
        }
        if (use.form() == null) {
            return syntax.literal(value);
        }
        if (!NUMBER.matcher(value.strip()).matches()) {
            throw new IllegalArgumentException(use.typed() + " is \"" + value + "\", which is not a number");
        }
        return "(" + value.strip() + ")";
    }

    private String escaped(Token around, String value) {
        if (around.kind() == Kind.QUOTED_NAME) {
            return inner(syntax.quote(value));
        }
        return switch (around.text().charAt(0)) {
            case '$' -> value;
            case 'e', 'E' -> inner(syntax.literal(value)).replace("\\", "\\\\");
            case '"' -> value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
            default -> inner(syntax.literal(value));
        };
    }

    private static String inner(String quoted) {
        return quoted.substring(1, quoted.length() - 1);
    }
}
