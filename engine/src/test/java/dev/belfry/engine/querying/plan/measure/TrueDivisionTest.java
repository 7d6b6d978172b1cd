package dev.belfry.engine.querying.plan.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.sql.Syntax;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrueDivisionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum(a) / count(*)                  | sum(a) * 1.0 / count(*)
            floor(sum(a) / 2)                  | floor(sum(a) * 1.0 / 2)
            sum(a / b)                         | sum(a / b)
            (1 / (sum((a / b)) + 1))           | (1 * 1.0 / (sum((a / b)) + 1))
            bit_or(a / 2) / nullif(count(*), 0) | bit_or(a / 2) * 1.0 / nullif(count(*), 0)
            """)
    void onlyAQuotientOfAggregatesKeepsItsFraction(String typed, String sent) {
        assertThat(TrueDivision.of(Syntax.POSTGRES, typed)).isEqualToIgnoringWhitespace(sent);
        assertThat(TrueDivision.of(Syntax.DUCKDB, typed)).isEqualTo(typed);
    }

    @Test
    void anAverageOfOnesAndZerosKeepsItsFractionOnTrino() {
        assertThat(TrueDivision.of(Syntax.TRINO, "100.0 * avg(if(price > 9.90, 1.0, 0.00)) + 1.0"))
                .isEqualTo("100.0 * avg(if(price > 9.90, 1.0e0, 0.0e00)) + 1.0");
    }
}
