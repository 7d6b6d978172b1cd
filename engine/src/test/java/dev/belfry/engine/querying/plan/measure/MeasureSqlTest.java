package dev.belfry.engine.querying.plan.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.sql.Syntax;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MeasureSqlTest {
    private static final double[] NO_LIMITS = {};

    @ParameterizedTest
    @ValueSource(
            strings = {
                "count(*)",
                "COUNT (distinct lower(id))",
                "count(distinct a, b)",
                "count_if(late)",
                "approx_count_distinct(id)",
                "sum(a / b)",
                "round(sum(bytes) / (1024 * 1024), 2)",
                "sum(bytes) / 1e9",
                "1e-3 * sum(ms)",
                "sum(bytes) * .5 / power(1024, 3)",
                "floor(sum(seconds) / 60)",
                "sum(seconds) // 60",
                "sum(a) - sum(b)",
                "Sum(a) + SUM(b)",
                "-sum(refund)",
                "abs(sum(debit) - sum(credit))",
                "coalesce(sum(x),0)",
                "ifnull(sum(x), 0.0) + count(*)",
                "sum(x)::numeric(10, 2)",
                "cast(count(*) as double precision)",
                "sum(a) /* not avg(a) / count(*) */",
                "count(*) filter (where note = ')/avg(')"
            })
    void countsAndSumsMayBeScaledFilteredOrAdded(String measure) {
        assertThat(MeasureSql.of(Syntax.DUCKDB, measure).isAdditive()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "avg(checksum(a))",
                "avg(a) filter (where ok)",
                "sum(a) / count(*)",
                "sum(a) / nullif(sum(b), 0)",
                "sum(a) / (1.0 * count(*))",
                "sum(a) / (1 + sum(b))",
                "sum(a) // count(*)",
                "100.0 * count(*) filter (where late) / count(*)",
                "1 / sum(a)",
                "sum(a) * avg(b)",
                "max(a) + count(*)",
                "100 - count(*)",
                "coalesce(sum(x), 100)",
                "nullif(count(*), 0)",
                "ln(sum(x))",
                "case when count(*) >= 5 then sum(x) end",
                "sum(count(*)) over ()",
                "max(a) /* sum(a) */",
                "1"
            })
    void ratiosAndOtherAggregatesHaveNoValueWithoutRows(String measure) {
        assertThat(MeasureSql.of(Syntax.DUCKDB, measure).isAdditive()).isFalse();
    }

    /** By the rules in their manuals. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SNOWFLAKE | avg(a)          | 2          | 3         | 0.666667
            SNOWFLAKE | avg(a)          | 2.00       | 3         | 0.66666667
            SNOWFLAKE | sum(a) / sum(b) | 2.00000000 | 3.000     | 0.666666666667
            SNOWFLAKE | avg(a) * 100    | 2          | 3         | 66.666700
            SNOWFLAKE | sum(a) * sum(b) | 0.1234567  | 0.1234567 | 0.015241556775
            BIGQUERY  | sum(a) / sum(b) | 2          | 3         | 0.6666666666666666
            BIGQUERY  | 0.1 * sum(a) + sum(b) | 3    | 0         | 0.30000000000000004
            """)
    void warehousesRoundInTheirOwnWays(Syntax syntax, String measure, BigDecimal a, BigDecimal b, String value) {
        assertThat(value(syntax, measure, a, b)).hasToString(value);
    }

    @ParameterizedTest
    @CsvSource({"BIGQUERY, 2.5, 3", "SNOWFLAKE, 1, 0", "DUCKDB, 1, 0"})
    void theDatabaseIsAskedWhereItAloneKnowsTheQuotient(Syntax syntax, BigDecimal a, BigDecimal b) {
        assertThat(value(syntax, "sum(a) / sum(b)", a, b)).isSameAs(Formula.UNDECIDED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum(coalesce(a, b))          | true
            max(a + least(b, c) * 2)     | true
            count(distinct a, b)         | false
            count(distinct lower(a), b)  | false
            sum(abs(a) order by b)       | false
            count(t.*)                   | false
            """)
    void onlyAnAggregateOfOneValueCanTakeAConditionAndShareAScan(String measure, boolean understood) {
        assertThat(MeasureSql.of(Syntax.DUCKDB, measure).isUnderstood()).isEqualTo(understood);
    }

    private static @Nullable Object value(Syntax syntax, String measure, BigDecimal... parts) {
        return Objects.requireNonNull(MeasureSql.of(syntax, measure).formula()).value(place -> parts[place], NO_LIMITS);
    }
}
