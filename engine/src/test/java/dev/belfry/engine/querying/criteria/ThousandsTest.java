package dev.belfry.engine.querying.criteria;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThousandsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.000       | 0
            999         | 999
            -999        | -999
            1000        | 1,000
            -123456.50  | -123,456.5
            1E+6        | 1,000,000
            1E-7        | 0.0000001
            1234.56789  | 1,234.56789
            """)
    void commasGroupOnlyTheWholePart(BigDecimal number, String shown) {
        assertThat(Numbers.format(number)).isEqualTo(shown);
    }
}
