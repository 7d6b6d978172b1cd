package dev.belfry.rules.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NullItemsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            x in (${a}, ${none})                 | ((x) IS NULL OR x IN (${a}))
            x not in (${none})                   | (NOT ((x) IS NULL))
            y and f(x, 1) in (${none}, g(1, 2)) or z | y and ((f(x, 1)) IS NULL OR f(x, 1) IN (g(1, 2))) or z
            not case when y then 1 end in (${none}) | not ((case when y then 1 end) IS NULL)
            sum(case when x['k'] in (${none}) then 1 end) | sum(case when ((x['k']) IS NULL) then 1 end)
            x in (${a}, null) and y = ${none}    | x in (${a}, null) and y = ${none}
            """)
    void aNullItemBecomesATestForNull(String sql, String expected) {
        assertThat(NullItems.rewrite(Syntax.POSTGRES, sql, "none"::equals).strip())
                .isEqualTo(expected);
    }
}
