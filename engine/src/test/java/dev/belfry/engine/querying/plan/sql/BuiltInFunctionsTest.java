package dev.belfry.engine.querying.plan.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Tokens;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuiltInFunctionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            LOWER(k) in ('a', 'is_open(') and not (n::numeric(9, 2) > (1)) | true
            count(*) filter (where n > 0) / nullif(count(distinct k), 0)   | true
            is_active(k)                                                   | false
            coalesce(rate /* of the day */ (k), 1)                         | false
            billing.round(n)                                               | false
            "lower"(k)                                                     | false
            """)
    void onlyKnownNamesAreTakenForBuiltIn(String sql, boolean builtIn) {
        assertThat(BuiltInFunctions.areAllThatIsCalled(Tokens.of(Syntax.POSTGRES, sql)))
                .isEqualTo(builtIn);
    }
}
