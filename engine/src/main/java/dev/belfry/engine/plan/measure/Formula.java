package dev.belfry.engine.plan.measure;

import dev.belfry.engine.criteria.Numbers;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Tokens;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** A measure as arithmetic over aggregates that can be merged: COUNT, SUM, MIN and MAX. */
public final class Formula {
    private static final Set<String> MERGEABLE = Set.of("count", "sum", "min", "max", "count_if", "countif");
    private static final Set<String> FRACTIONAL = Set.of("float", "float8", "double");
    private static final int LONGEST = 200;

    /** More digits than a double has, and few enough to be worked out in a long. */
    private static final MathContext QUOTIENT = new MathContext(18);

    /** The merged value of an aggregate. */
    public interface Parts {
        /** @param place among {@link #parts} */
        @Nullable
        Object value(int place);
    }

    /** Throws {@link ArithmeticException} where only the database knows the answer, as for a division by zero. */
    interface Term {
        @Nullable
        Object value(Parts parts);
    }

    /** @param fractional certainly not an integer to the database */
    private record Typed(Term term, boolean fractional) {}

    private final Tokens code;
    private final Iterator<Measure.Call> calls;
    private final boolean integersTruncate;
    private final List<Measure.Call> parts = new ArrayList<>();
    private Term term = unused -> null;
    private int at;

    private Formula(Syntax syntax, List<String> around, List<Measure.Call> calls) {
        this.code = Tokens.of(syntax, String.join(" aggregate ", around));
        this.calls = calls.iterator();
        this.integersTruncate = syntax == Syntax.POSTGRES;
    }

    /** Null if the measure is anything more. In strict SQL even the scale of an average is the database's choice. */
    static @Nullable Formula of(Syntax syntax, List<String> around, List<Measure.Call> calls) {
        Formula formula = new Formula(syntax, around, calls);
        try {
            require(syntax != Syntax.ANSI && formula.code.size() <= LONGEST);
            formula.term = formula.sum().term();
            return formula.at == formula.code.size() ? formula : null;
        } catch (UnsupportedOperationException e) {
            return null;
        }
    }

    public List<Measure.Call> parts() {
        return parts;
    }

    public @Nullable Object value(Parts merged) {
        return term.value(merged);
    }

    private Typed sum() {
        Typed left = product();
        while (code.is(at, "+") || code.is(at, "-")) {
            BinaryOperator<BigDecimal> operator = code.is(at++, "+") ? BigDecimal::add : BigDecimal::subtract;
            left = combine(left, product(), operator);
        }
        return left;
    }

    private Typed product() {
        Typed left = cast();
        while (code.is(at, "*") || code.is(at, "/")) {
            boolean divides = code.is(at++, "/");
            left = combine(left, cast(), divides ? Formula::divide : BigDecimal::multiply);
            require(!divides || left.fractional() || !integersTruncate);
        }
        return left;
    }

    private Typed cast() {
        Typed value = atom();
        if (!takes(":")) {
            return value;
        }
        require(takes(":") && at < code.size());
        // PostgreSQL's FLOAT is a double and its NUMERIC is exact. Elsewhere these may round.
        String type = code.lower(at++);
        require(integersTruncate ? FRACTIONAL.contains(type) || type.equals("numeric") : type.equals("double"));
        return new Typed(value.term(), true);
    }

    private Typed atom() {
        if (takes("aggregate")) {
            return aggregate(calls.next());
        }
        if (takes("(")) {
            Typed inner = sum();
            require(takes(")"));
            return inner;
        }
        if (code.is(at, "nullif") || code.is(at, "coalesce")) {
            return choice(code.is(at++, "nullif"));
        }
        require(code.isDigits(at));
        int length = code.is(at + 1, ".") && code.isDigits(at + 2) ? 3 : 1;
        BigDecimal number = new BigDecimal(code.lower(at) + (length == 1 ? "" : "." + code.lower(at + 2)));
        at += length;
        return new Typed(merged -> number, length > 1);
    }

    private Typed choice(boolean nullIf) {
        require(takes("("));
        Typed first = sum();
        require(takes(","));
        Term second = sum().term();
        require(takes(")"));
        return new Typed(
                merged -> {
                    BigDecimal a = exact(first.term().value(merged));
                    BigDecimal b = exact(second.value(merged));
                    if (nullIf) {
                        return a != null && b != null && a.compareTo(b) == 0 ? null : a;
                    }
                    return a == null ? b : a;
                },
                first.fractional());
    }

    private Typed aggregate(Measure.Call call) {
        require(!call.distinct());
        if (call.function().equals("avg")) {
            return new Typed(
                    combine(aggregate(call.as("sum")), aggregate(call.as("count")), Formula::divide)
                            .term(),
                    true);
        }
        require(MERGEABLE.contains(call.function()));
        int place = Lists.place(parts, call);
        return new Typed(merged -> merged.value(place), false);
    }

    private static Typed combine(Typed left, Typed right, BinaryOperator<BigDecimal> operator) {
        return new Typed(
                merged -> {
                    BigDecimal a = exact(left.term().value(merged));
                    BigDecimal b = exact(right.term().value(merged));
                    return a == null || b == null ? null : operator.apply(a, b);
                },
                left.fractional() || right.fractional());
    }

    private static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        return dividend.divide(divisor, QUOTIENT);
    }

    private static @Nullable BigDecimal exact(@Nullable Object value) {
        BigDecimal exact = value instanceof Number number ? Numbers.exact(number) : null;
        if (value != null && exact == null) {
            throw new ArithmeticException("not a finite number");
        }
        return exact;
    }

    private boolean takes(String token) {
        boolean found = code.is(at, token);
        at += found ? 1 : 0;
        return found;
    }

    private static void require(boolean understood) {
        if (!understood) {
            throw new UnsupportedOperationException();
        }
    }
}
