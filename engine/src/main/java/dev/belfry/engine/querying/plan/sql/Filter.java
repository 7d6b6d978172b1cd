package dev.belfry.engine.querying.plan.sql;

import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Token;
import dev.belfry.rules.sql.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A condition, split at its top-level ANDs. Anything that cannot be split safely stays in one piece, as it was typed.
 *
 * @param equalities the literal that each column must equal
 * @param others each in parentheses
 * @param steady whether a row passes or fails for good: nothing in it reads a clock or another table
 */
public record Filter(Map<Filter.Operand, String> equalities, List<String> others, boolean steady) {
    private static final int DEEPEST = 20;

    /** Merging compares every part with every other, so a condition with more is left whole. */
    private static final int MOST_PARTS = 200;

    /**
     * A column that is compared with a literal. Strings and numbers never share an IN list, since databases coerce a
     * mixed list differently.
     */
    public record Operand(String column, boolean numeric) {}

    public static Filter of(Syntax syntax, @Nullable String where, @Nullable String condition) {
        Map<Operand, String> equalities =
                new TreeMap<>(Comparator.comparing(Operand::column).thenComparing(Operand::numeric));
        List<String> others = new ArrayList<>();
        List<Tokens> parts = Stream.of(where, condition)
                .filter(Objects::nonNull)
                .flatMap(sql -> parts(Tokens.of(syntax, sql), syntax).stream())
                .toList();
        for (Tokens part : parts) {
            if (!addEquality(part, equalities)) {
                others.add("(" + part.text() + ")");
            }
        }
        return new Filter(equalities, others, parts.stream().allMatch(Filter::isSteady));
    }

    static boolean isSteady(Tokens expression) {
        return SqlClock.isSteady(expression) && !expression.has("select");
    }

    /** All of it, as conditions that must each hold. */
    public List<String> conditions() {
        return Stream.concat(
                        equalities.entrySet().stream().map(each -> each.getKey().column() + " = " + each.getValue()),
                        others.stream())
                .toList();
    }

    private static List<Tokens> parts(Tokens code, Syntax syntax) {
        List<Tokens> parts = conjuncts(code, syntax, 0).toList();
        return parts.size() > MOST_PARTS ? List.of(code) : parts;
    }

    private static Stream<Tokens> conjuncts(Tokens code, Syntax syntax, int depth) {
        if (depth > DEEPEST) {
            return Stream.of(code);
        }
        Tokens inner = code.unwrapped();
        if (inner.size() < code.size()) {
            return conjuncts(inner, syntax, depth + 1);
        }
        List<Tokens> parts = split(code, syntax);
        return parts.size() == 1 ? Stream.of(code) : parts.stream().flatMap(part -> conjuncts(part, syntax, depth + 1));
    }

    private static List<Tokens> split(Tokens code, Syntax syntax) {
        List<Tokens> parts = new ArrayList<>();
        int start = 0;
        int depth = 0;
        int betweens = 0;
        for (int i = 0; i < code.size(); i++) {
            String word = code.is(i - 1, ".") || code.is(i - 1, ":") ? quotedIfWord(code, i) : code.lower(i);
            depth += switch (word) {
                case "(", "[", "{", "case" -> 1;
                case ")", "]", "}", "end" -> -1;
                default -> 0;
            };
            if (depth < 0 || (depth == 0 && bindsLooserThanAnd(code, i, syntax))) {
                return List.of(code);
            }
            if (depth == 0 && word.equals("between")) {
                betweens++;
            } else if (depth == 0 && word.equals("and") && betweens > 0) {
                betweens--;
            } else if (depth == 0 && word.equals("and")) {
                parts.add(code.slice(start, i));
                start = i + 1;
            }
        }
        parts.add(code.slice(start, code.size()));
        return depth == 0 && betweens == 0 ? parts : List.of(code);
    }

    /** After a dot or a colon, a word is a field's name and no keyword. */
    private static String quotedIfWord(Tokens code, int i) {
        return code.get(i).kind() == Token.Kind.WORD ? "\"\"" : code.lower(i);
    }

    private static boolean bindsLooserThanAnd(Tokens code, int i, Syntax syntax) {
        return switch (code.lower(i)) {
            case "or", "xor", "," -> true;
            case "|" -> syntax == Syntax.MYSQL;
            case "-" -> syntax == Syntax.DUCKDB && code.is(i + 1, ">") && !code.is(i + 2, ">");
            default -> false;
        };
    }

    /** {@code column = 'text'} or {@code column = 7}. */
    private static boolean addEquality(Tokens part, Map<Operand, String> equalities) {
        if (!part.is(1, "=") || !isName(part.get(0))) {
            return false;
        }
        Tokens literal = part.slice(2, part.size()).unwrapped();
        if (literal.size() != 1 || !(literal.isDigits(0) || literal.text().startsWith("'"))) {
            return false;
        }
        String name = part.get(0).text();
        boolean folds = part.get(0).kind() == Token.Kind.WORD && name.chars().allMatch(c -> c < 128);
        return equalities.putIfAbsent(new Operand(folds ? part.lower(0) : name, literal.isDigits(0)), literal.text())
                == null;
    }

    private static boolean isName(Token token) {
        return token.kind() == Token.Kind.QUOTED_NAME
                || (token.kind() == Token.Kind.WORD
                        && !Character.isDigit(token.text().charAt(0)));
    }
}
