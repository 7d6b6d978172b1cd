package dev.belfry.engine.querying.plan.measure;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.rules.sql.Syntax;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Calculates as one kind of database does, on BigDecimal and Double. It throws {@link ArithmeticException} where only
 * the database knows the answer, as for a division by zero.
 */
record Arithmetic(Syntax syntax) {
    private static final int MYSQL_MORE_DIGITS = 4;
    private static final int MYSQL_WORD = 9;
    private static final int SNOWFLAKE_MORE_DIGITS = 6;
    private static final int SNOWFLAKE_MOST_DIGITS = 12;
    private static final int POSTGRES_DIGITS = 16;
    private static final int POSTGRES_WORD = 4;

    /** Whether a quotient's digits follow from the declared types, and not from the values. */
    boolean goesByTypes() {
        return syntax == Syntax.MYSQL || syntax == Syntax.SNOWFLAKE;
    }

    /** Whether the type has only seven digits, which the database keeps to in some steps and not in others. */
    boolean isSinglePrecision(Column column) {
        return switch (syntax) {
            case POSTGRES -> column.type().equals("float4");
            case DUCKDB, MYSQL -> column.type().equals("FLOAT");
            case TRINO -> column.type().equals("real");
            case SNOWFLAKE, BIGQUERY, ANSI -> false;
        };
    }

    /** Whether the database drops digits of this type as it calculates, by rules that differ between its releases. */
    boolean roundsUnforeseeably(Column column) {
        return syntax == Syntax.TRINO && column.type().startsWith("decimal");
    }

    Number literal(BigDecimal number) {
        return switch (syntax) {
            case BIGQUERY -> number.scale() > 0 ? (Number) number.doubleValue() : number;
            case SNOWFLAKE ->
                number.setScale(Math.max(0, number.stripTrailingZeros().scale()), RoundingMode.UNNECESSARY);
            default -> number;
        };
    }

    Number apply(char operator, Number a, Number b) {
        if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
            return switch (operator) {
                case '+' -> x.add(y);
                case '-' -> x.subtract(y);
                case '*' -> product(x, y);
                default -> quotient(x, y);
            };
        }
        return floating(operator, a.doubleValue(), b.doubleValue());
    }

    Number average(Number sum, Number count) {
        // DuckDB rounds once, where a division would first round the sum to a double.
        return syntax == Syntax.DUCKDB && sum instanceof BigDecimal exact && exact.scale() > 0
                ? floating('/', exact.unscaledValue().doubleValue(), count.doubleValue() * Math.pow(10, exact.scale()))
                : apply('/', sum, count);
    }

    /** As SQL compares, to which 0 has no sign. */
    static int compare(Number a, Number b) {
        return a instanceof BigDecimal x && b instanceof BigDecimal y
                ? x.compareTo(y)
                : Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0);
    }

    private static Double floating(char operator, double a, double b) {
        double result = switch (operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            default -> a / b;
        };
        if (!Double.isFinite(result)) {
            throw new ArithmeticException("not a finite number");
        }
        return result;
    }

    private BigDecimal product(BigDecimal a, BigDecimal b) {
        BigDecimal product = a.multiply(b);
        int most = Math.max(SNOWFLAKE_MOST_DIGITS, Math.max(a.scale(), b.scale()));
        return syntax == Syntax.SNOWFLAKE && product.scale() > most
                ? product.setScale(most, RoundingMode.HALF_UP)
                : product;
    }

    private Number quotient(BigDecimal a, BigDecimal b) {
        if (syntax == Syntax.BIGQUERY && (a.scale() > 0 || b.scale() > 0)) {
            throw new ArithmeticException("NUMERIC and BIGNUMERIC round differently, and look alike");
        }
        return switch (syntax) {
            case POSTGRES -> a.divide(b, postgresScale(a, b), RoundingMode.HALF_UP);
            case MYSQL ->
                a.divide(b, mysqlWorkingScale(a, b), RoundingMode.DOWN)
                        .setScale(a.scale() + MYSQL_MORE_DIGITS, RoundingMode.HALF_UP);
            case SNOWFLAKE ->
                a.divide(
                        b,
                        Math.max(a.scale(), Math.min(a.scale() + SNOWFLAKE_MORE_DIGITS, SNOWFLAKE_MOST_DIGITS)),
                        RoundingMode.HALF_UP);
            case DUCKDB, BIGQUERY, TRINO, ANSI -> floating('/', a.doubleValue(), b.doubleValue());
        };
    }

    /** MySQL works in whole words of nine digits, and cuts off the rest. */
    private static int mysqlWorkingScale(BigDecimal a, BigDecimal b) {
        return Math.max(inWords(a.scale()) + inWords(b.scale()), inWords(a.scale() + b.scale() + MYSQL_MORE_DIGITS));
    }

    private static int inWords(int digits) {
        return (digits + MYSQL_WORD - 1) / MYSQL_WORD * MYSQL_WORD;
    }

    /** At least 16 digits, by an estimate of the quotient from the first word of four digits of each number. */
    private static int postgresScale(BigDecimal a, BigDecimal b) {
        int weight = weight(a) - weight(b) - (firstWord(a) <= firstWord(b) ? 1 : 0);
        return Math.max(POSTGRES_DIGITS - POSTGRES_WORD * weight, Math.max(a.scale(), b.scale()));
    }

    private static int weight(BigDecimal number) {
        return number.signum() == 0 ? 0 : Math.floorDiv(number.precision() - number.scale() - 1, POSTGRES_WORD);
    }

    private static int firstWord(BigDecimal number) {
        return number.abs().movePointLeft(POSTGRES_WORD * weight(number)).intValue();
    }
}
