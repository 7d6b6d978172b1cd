package dev.belfry.engine.querying.source.databases;

import dev.belfry.engine.querying.source.Arithmetic;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.bigquery.BigQuerySource;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.math.BigDecimal;
import java.util.List;

final class BigQuery extends Ansi {
    BigQuery() {
        super(Syntax.BIGQUERY);
    }

    @Override
    public boolean hasIndexes() {
        return false;
    }

    @Override
    public String epochMicros(String time, Column.Kind kind) {
        return "UNIX_MICROS(" + (kind == Column.Kind.INSTANT ? time : "TIMESTAMP(" + time + ", 'UTC')") + ")";
    }

    @Override
    public String hash(List<String> columns) {
        return "FARM_FINGERPRINT(TO_JSON_STRING(STRUCT(" + String.join(", ", columns) + ")))";
    }

    @Override
    public String floorDiv(String dividend, long divisor) {
        return "DIV(" + multipleBelow(dividend, divisor) + ", " + divisor + ")";
    }

    @Override
    String table(List<Column> columns, List<List<String>> rows) {
        return union(columns, rows);
    }

    /** A bare fraction would be a float. */
    @Override
    String decimal(BigDecimal number) {
        return number.scale() <= 0 && number.precision() - number.scale() <= 18
                ? super.decimal(number)
                : "CAST('" + number.toPlainString() + "' AS "
                        + (number.scale() <= 9 && number.precision() <= 29 ? "NUMERIC" : "BIGNUMERIC") + ")";
    }

    @Override
    String instant(String utcClock) {
        return "TIMESTAMP '" + utcClock + "+00:00'";
    }

    @Override
    String wallClock(String clock) {
        return "DATETIME '" + clock + "'";
    }

    @Override
    String type(Column.Kind kind) {
        return switch (kind) {
            case TEXT, OTHER -> "STRING";
            case DECIMAL -> "INT64";
            case FLOAT -> "FLOAT64";
            case BOOLEAN -> "BOOL";
            case INSTANT -> "TIMESTAMP";
            case WALL_CLOCK -> "DATETIME";
            case DATE -> "DATE";
        };
    }

    @Override
    public Arithmetic arithmetic() {
        return new Calculation();
    }

    @Override
    Source open(SourceConfig source, Host host) {
        return new BigQuerySource(source, this, host.scrub());
    }

    private static final class Calculation extends Arithmetic {
        @Override
        public Number literal(BigDecimal number) {
            return number.scale() > 0 ? (Number) number.doubleValue() : number;
        }

        @Override
        protected Number quotient(BigDecimal a, BigDecimal b) {
            if (a.scale() > 0 || b.scale() > 0) {
                throw new ArithmeticException("NUMERIC and BIGNUMERIC round differently, and look alike");
            }
            return super.quotient(a, b);
        }
    }
}
