package dev.belfry.engine.querying.plan.measure;

import dev.belfry.engine.querying.source.Arithmetic;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.databases.Databases;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.sql.Syntax;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out a measure from aggregates that can be merged: counts, SUM, MIN and MAX. */
public final class Formula {
    /** In place of a value that the parts do not settle, so that the database must work it out. */
    public static final Object UNDECIDED = new Object();

    /** The merged value of an aggregate. */
    public interface Parts {
        /** @param place among {@link #parts} */
        @Nullable
        Object value(int place);
    }

    private interface Step {
        @Nullable
        Object value(Parts merged);
    }

    /**
     * @param fractional certainly not an integer to the database
     * @param quotient the result of a division or an average
     */
    private record Typed(Step step, boolean fractional, boolean quotient) {
        @Nullable
        Number number(Parts merged) {
            Object value = step.value(merged);
            if (value == null || value instanceof Number) {
                return (Number) value;
            }
            throw new ArithmeticException("not a number");
        }
    }

    private final Syntax syntax;
    private final Arithmetic arithmetic;
    private final List<Call> parts = new ArrayList<>();
    private final Step whole;
    private final boolean picksOneValue;
    private final boolean calculates;
    private boolean divides;

    private Formula(Syntax syntax, Term term) {
        this.syntax = syntax;
        this.arithmetic = Databases.dialect(syntax).arithmetic();
        this.whole = compile(term).step();
        this.calculates = !isOneAggregate(term);
        this.picksOneValue = term instanceof Term.Aggregate sole
                && Set.of("min", "max").contains(sole.call().function());
    }

    /** Null if it cannot be done. */
    static @Nullable Formula of(Syntax syntax, Term term) {
        try {
            Formula formula = new Formula(syntax, term);
            return formula.calculates && !formula.arithmetic.isKnown() ? null : formula;
        } catch (UnsupportedOperationException e) {
            return null;
        }
    }

    private static boolean isOneAggregate(Term term) {
        return term instanceof Term.Aggregate aggregate && aggregate.call().isMergeable();
    }

    /** Each is one aggregate that merges. */
    public List<MeasureSql> parts() {
        return parts.stream().map(call -> MeasureSql.of(syntax, call.text(""))).toList();
    }

    /** Only the database can calculate with single-precision numbers, or with Trino's decimals. */
    public boolean canMerge(List<Column> ofParts) {
        return picksOneValue
                || ofParts.stream()
                        .noneMatch(part -> arithmetic.isSinglePrecision(part)
                                || (calculates && arithmetic.roundsUnforeseeably(part)));
    }

    /**
     * The value, or {@link #UNDECIDED}.
     *
     * @param limits with which the value will be compared
     */
    public @Nullable Object value(Parts merged, double[] limits) {
        try {
            Object value = whole.value(merged);
            return value instanceof Number number
                            && isAtALimit(number.doubleValue(), limits)
                            && !isCertain(number, merged)
                    ? UNDECIDED
                    : value;
        } catch (ArithmeticException e) {
            return UNDECIDED;
        }
    }

    /** Whether the last digits of a merged value could decide on which side of a limit it falls. */
    private static boolean isAtALimit(double value, double[] limits) {
        for (double limit : limits) {
            if (Merging.isClose(limit, value)) {
                return true;
            }
        }
        return false;
    }

    /** Whether no order of the rows, and no way of rounding, could give another last digit. */
    private boolean isCertain(Number value, Parts merged) {
        return picksOneValue
                || (Arithmetic.compare(value, BigDecimal.valueOf(value.longValue())) == 0
                        && IntStream.range(0, parts.size()).noneMatch(place -> merged.value(place) instanceof Double));
    }

    private Typed compile(Term term) {
        if (term instanceof Term.Aggregate aggregate) {
            return aggregate(aggregate.call());
        } else if (term instanceof Term.Literal literal) {
            Number number = arithmetic.literal(literal.value());
            return new Typed(merged -> number, literal.value().scale() > 0, false);
        } else if (term instanceof Term.Operation operation) {
            return operation(operation.operator(), operand(operation.left()), operand(operation.right()));
        } else if (term instanceof Term.Cast cast) {
            return cast(operand(cast.value()), cast.type());
        }
        Term.Applied applied = (Term.Applied) term;
        List<Term> arguments = applied.arguments();
        require(arguments.size() == 2);
        if (applied.function().equals("nullif")) {
            return nullIf(operand(arguments.get(0)), operand(arguments.get(1)));
        }
        require(applied.function().equals("coalesce"));
        return coalesce(compile(arguments.get(0)), compile(arguments.get(1)));
    }

    private Typed operand(Term term) {
        Typed operand = compile(term);
        require(!operand.quotient() || !arithmetic.hidesDigitsOfQuotients());
        return operand;
    }

    private Typed aggregate(Call call) {
        if (call.function().equals("avg")) {
            return new Typed(
                    both(aggregate(call.as("sum")), aggregate(call.as("count")), arithmetic::average), true, true);
        }
        require(call.isMergeable());
        int place = Lists.place(parts, call);
        return new Typed(merged -> merged.value(place), false, false);
    }

    private Typed operation(char operator, Typed left, Typed right) {
        boolean fractional = left.fractional() || right.fractional();
        // A value does not say whether its type is an integer.
        require(operator != '/' || fractional || !arithmetic.truncatesIntegerQuotients());
        divides |= operator == '/';
        return new Typed(both(left, right, (a, b) -> arithmetic.apply(operator, a, b)), fractional, operator == '/');
    }

    private Typed cast(Typed value, String type) {
        boolean exact = arithmetic.isExact(type);
        require(exact || arithmetic.isDouble(type));
        return new Typed(
                merged -> {
                    Number number = value.number(merged);
                    if (exact && number instanceof Double) {
                        throw new ArithmeticException("the database chooses how many digits to keep");
                    }
                    return number == null || exact ? number : (Number) number.doubleValue();
                },
                true,
                false);
    }

    private static Typed nullIf(Typed first, Typed second) {
        return new Typed(
                merged -> {
                    Number a = first.number(merged);
                    Number b = second.number(merged);
                    return a != null && b != null && Arithmetic.compare(a, b) == 0 ? null : a;
                },
                first.fractional(),
                false);
    }

    private Typed coalesce(Typed first, Typed second) {
        return new Typed(
                merged -> {
                    Number a = first.number(merged);
                    Number b = second.number(merged);
                    if (a != null && b != null) {
                        return widened(a, b);
                    }
                    if (divides && arithmetic.goesByTypes()) {
                        throw new ArithmeticException("a NULL does not say how many digits its type has");
                    }
                    return a == null ? b : a;
                },
                first.fractional(),
                first.quotient() || second.quotient());
    }

    /** The number in a type that holds the other too. */
    private Number widened(Number number, Number other) {
        if (number instanceof BigDecimal exact && other instanceof BigDecimal wider) {
            return arithmetic.goesByTypes() && wider.scale() > exact.scale()
                    ? exact.setScale(wider.scale(), RoundingMode.UNNECESSARY)
                    : exact;
        }
        return number.doubleValue();
    }

    private static Step both(Typed left, Typed right, BinaryOperator<Number> operator) {
        return merged -> {
            Number a = left.number(merged);
            Number b = right.number(merged);
            return a == null || b == null ? null : operator.apply(a, b);
        };
    }

    private static void require(boolean possible) {
        if (!possible) {
            throw new UnsupportedOperationException();
        }
    }
}
