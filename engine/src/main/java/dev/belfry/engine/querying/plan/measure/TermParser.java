package dev.belfry.engine.querying.plan.measure;

import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Tokens;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads arithmetic, casts and functions over aggregates and numbers. */
final class TermParser {
    private static final String AGGREGATE = "belfry_aggregate";
    private static final Pattern NUMBER = Pattern.compile("(\\d+(\\.\\d*)?|\\.\\d+)(e[-+]?\\d{1,3})?");
    private static final int TOKENS_IN_A_NUMBER = 5;
    private static final int LONGEST = 200;

    private final Tokens code;
    private final Iterator<Call> calls;
    private int at;

    private TermParser(Tokens code, List<Call> calls) {
        this.code = code;
        this.calls = calls.iterator();
    }

    /**
     * Null if the measure is anything more.
     *
     * @param around the text before, between and after the calls
     */
    static @Nullable Term parse(Syntax syntax, List<String> around, List<Call> calls) {
        TermParser parser = new TermParser(Tokens.of(syntax, String.join(" " + AGGREGATE + " ", around)), calls);
        try {
            require(parser.code.size() <= LONGEST);
            Term term = parser.sum();
            return parser.at == parser.code.size() ? term : null;
        } catch (UnsupportedOperationException e) {
            return null;
        }
    }

    private Term sum() {
        Term left = product();
        while (code.is(at, "+") || code.is(at, "-")) {
            left = new Term.Operation(code.lower(at++).charAt(0), left, product());
        }
        return left;
    }

    private Term product() {
        Term left = factor();
        while (true) {
            if (takes("/", "/") || takes("div")) {
                left = new Term.Applied("div", List.of(left, factor()));
            } else if (code.is(at, "*") || code.is(at, "/")) {
                left = new Term.Operation(code.lower(at++).charAt(0), left, factor());
            } else {
                return left;
            }
        }
    }

    private Term factor() {
        if (takes("-")) {
            return new Term.Operation('-', new Term.Literal(BigDecimal.ZERO), factor());
        }
        Term value = atom();
        while (takes(":", ":")) {
            value = new Term.Cast(value, type());
        }
        return value;
    }

    private Term atom() {
        if (takes(AGGREGATE) && calls.hasNext()) {
            return new Term.Aggregate(calls.next());
        } else if (takes("(")) {
            return closed(sum());
        } else if (takes("cast", "(")) {
            Term value = sum();
            require(takes("as"));
            return closed(new Term.Cast(value, type()));
        }
        return code.is(at + 1, "(") ? applied() : literal();
    }

    private Term applied() {
        String function = code.lower(at);
        at += 2;
        List<Term> arguments = new ArrayList<>();
        do {
            arguments.add(sum());
        } while (takes(","));
        return closed(new Term.Applied(function, arguments));
    }

    private Term literal() {
        for (int end = at + TOKENS_IN_A_NUMBER; end > at; end--) {
            if (end <= code.size() && NUMBER.matcher(joined(at, end)).matches()) {
                Term number = new Term.Literal(new BigDecimal(joined(at, end)));
                at = end;
                return number;
            }
        }
        throw new UnsupportedOperationException();
    }

    private String type() {
        int start = at++;
        takes("precision");
        at = code.is(at, "(") ? code.closing(at) + 1 : at;
        return joined(start, at);
    }

    private Term closed(Term term) {
        require(takes(")"));
        return term;
    }

    private String joined(int from, int to) {
        return IntStream.range(from, to).mapToObj(code::lower).collect(Collectors.joining());
    }

    private boolean takes(String... tokens) {
        boolean found = IntStream.range(0, tokens.length).allMatch(i -> code.is(at + i, tokens[i]));
        at += found ? tokens.length : 0;
        return found;
    }

    private static void require(boolean understood) {
        if (!understood) {
            throw new UnsupportedOperationException();
        }
    }
}
