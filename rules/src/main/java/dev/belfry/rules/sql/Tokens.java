package dev.belfry.rules.sql;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A stretch of an author's SQL, as its tokens without the blanks. */
public final class Tokens {

    private final List<Token> all;
    private final int[] places;

    private Tokens(List<Token> all, int[] places) {
        this.all = all;
        this.places = places;
    }

    public static Tokens of(Syntax syntax, String sql) {
        List<Token> all = Lexer.tokens(syntax, sql);
        return new Tokens(
                all,
                IntStream.range(0, all.size())
                        .filter(i -> !all.get(i).isBlank())
                        .toArray());
    }

    public int size() {
        return places.length;
    }

    public Token get(int i) {
        return all.get(places[i]);
    }

    public boolean is(int i, String wordOrSymbol) {
        return i >= 0 && i < size() && get(i).is(wordOrSymbol);
    }

    /** Empty beyond either end. */
    public String lower(int i) {
        return i < 0 || i >= size() ? "" : get(i).text().toLowerCase(Locale.ROOT);
    }

    public boolean isDigits(int i) {
        return i < size() && get(i).text().chars().allMatch(c -> c >= '0' && c <= '9');
    }

    public boolean has(String word) {
        return IntStream.range(0, size()).anyMatch(i -> is(i, word));
    }

    public Tokens slice(int from, int to) {
        return new Tokens(all, Arrays.copyOfRange(places, from, to));
    }

    /** The place of the parenthesis that closes the one at {@code open}; the size if none does. */
    public int closing(int open) {
        int depth = 0;
        for (int i = open; i < size(); i++) {
            depth += is(i, "(") ? 1 : is(i, ")") ? -1 : 0;
            if (depth == 0) {
                return i;
            }
        }
        return size();
    }

    /** Without one pair of parentheses around the whole, unless they are a subquery's. */
    public Tokens unwrapped() {
        boolean wrapped = size() > 2 && is(0, "(") && closing(0) == size() - 1;
        return wrapped && Stream.of("select", "with", "from", "values", "table").noneMatch(verb -> is(1, verb))
                ? slice(1, size() - 1)
                : this;
    }

    /** As it was typed, with the blanks that follow each token. */
    public String text(int from, int to) {
        if (from >= to) {
            return "";
        }
        int end = to < size() ? places[to] : places[to - 1] + 1;
        return all.subList(places[from], end).stream().map(Token::text).collect(Collectors.joining());
    }

    public String text() {
        return text(0, size());
    }

    /** As it was typed, with a space for each comment. */
    String withoutComments() {
        return all.subList(places[0], places[size() - 1] + 1).stream()
                .map(token -> token.kind() == Token.Kind.COMMENT ? " " : token.text())
                .collect(Collectors.joining());
    }
}
