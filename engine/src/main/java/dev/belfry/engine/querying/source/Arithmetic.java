package dev.belfry.engine.querying.source;

import java.math.BigDecimal;

/**
 * Calculates as one kind of database does, on BigDecimal and Double. This one divides in floating point, and a subclass
 * says where its database differs. It throws {@link ArithmeticException} where only the database knows the answer, as
 * for a division by zero.
 */
public class Arithmetic {
    protected static final String DOUBLE_ONE = "CAST(1 AS DOUBLE PRECISION)";

    /** Leaves every calculation to the database. In standard SQL even the scale of an average is its choice. */
    public static final Arithmetic UNKNOWN = new Arithmetic() {
        @Override
        public boolean isKnown() {
            return false;
        }

        @Override
        public String factorForFraction() {
            return DOUBLE_ONE;
        }
    };

    public boolean isKnown() {
        return true;
    }

    /** What a dividend is multiplied by so that {@code /} keeps the fraction. Empty if it always does. */
    public String factorForFraction() {
        return "";
    }

    /** Whether {@code /} drops the fraction for integers, while it keeps it for decimals that look the same. */
    public boolean truncatesIntegerQuotients() {
        return false;
    }

    /** Whether an average of decimals is rounded to their own scale, so that one of 1.0s and 0.0s has a single digit. */
    public boolean roundsAveragesToScale() {
        return false;
    }

    /** Whether the database goes on with more digits of a quotient than it shows. */
    public boolean hidesDigitsOfQuotients() {
        return false;
    }

    /** Whether a quotient's digits follow from the declared types, and not from the values. */
    public boolean goesByTypes() {
        return false;
    }

    /** Whether the type has only seven digits, which the database keeps to in some steps and not in others. */
    public boolean isSinglePrecision(Column column) {
        return false;
    }

    /** Whether the database drops digits of this type as it calculates, by rules that differ between its releases. */
    public boolean roundsUnforeseeably(Column column) {
        return false;
    }

    /** Whether a cast to this type, in lower case and without spaces, gives a double. */
    public boolean isDouble(String type) {
        return type.equals("double") || type.equals("doubleprecision");
    }

    /** Whether a cast to this type keeps every digit. */
    public boolean isExact(String type) {
        return false;
    }

    public Number literal(BigDecimal number) {
        return number;
    }

    public Number average(Number sum, Number count) {
        return apply('/', sum, count);
    }

    protected BigDecimal product(BigDecimal a, BigDecimal b) {
        return a.multiply(b);
    }

    protected Number quotient(BigDecimal a, BigDecimal b) {
        return apply('/', a.doubleValue(), b.doubleValue());
    }

    public final Number apply(char operator, Number a, Number b) {
        if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
            return switch (operator) {
                case '+' -> x.add(y);
                case '-' -> x.subtract(y);
                case '*' -> product(x, y);
                default -> quotient(x, y);
            };
        }
        double result = switch (operator) {
            case '+' -> a.doubleValue() + b.doubleValue();
            case '-' -> a.doubleValue() - b.doubleValue();
            case '*' -> a.doubleValue() * b.doubleValue();
            default -> a.doubleValue() / b.doubleValue();
        };
        if (!Double.isFinite(result)) {
            throw new ArithmeticException("not a finite number");
        }
        return result;
    }

    /** As SQL compares, to which 0 has no sign. */
    public static int compare(Number a, Number b) {
        return a instanceof BigDecimal x && b instanceof BigDecimal y
                ? x.compareTo(y)
                : Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0);
    }
}
