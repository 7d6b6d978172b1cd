package dev.belfry.engine.querying.plan.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.sql.Syntax;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest {

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '~', textBlock = """
            DUCKDB   @ a = 1 and b > 2                              @ a=1; (b > 2)
            DUCKDB   @ ((B = ('x') and (c > 2 and "A" = 1)))        @ "A"=1; b='x'; (c > 2)
            DUCKDB   @ b between 1 and 2 and a = 1                  @ a=1; (b between 1 and 2)
            DUCKDB   @ (b or c) and a = 1                           @ a=1; (b or c)
            DUCKDB   @ case when b and c then d end and a = 1       @ a=1; (case when b and c then d end)
            DUCKDB   @ t.end > 2 and a = 1                          @ a=1; (t.end > 2)
            SNOWFLAKE @ v:case > 2 and a = 1                        @ a=1; (v:case > 2)
            DUCKDB   @ j ->> 'k' = 'x' and a = 1                    @ a=1; (j ->> 'k' = 'x')
            DUCKDB   @ b - c > 2 and a = 1                          @ a=1; (b - c > 2)
            POSTGRES @ j -> 'k' is null and a = 1                   @ a=1; (j -> 'k' is null)
            POSTGRES @ b || c = 'x' and a = 1                       @ a=1; (b || c = 'x')
            DUCKDB   @ a = 1 and a = 2                              @ a=1; (a = 2)
            DUCKDB   @ 1 = 1 and a = b and a = 1 + b                @ (1 = 1); (a = b); (a = 1 + b)
            POSTGRES @ Ä = 1                                        @ Ä=1
            """)
    void aConditionIsSplitAtItsOuterAnds(Syntax syntax, String where, String parts) {
        assertThat(parts(Filter.of(syntax, where, null))).isEqualTo(parts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '~', textBlock = """
            DUCKDB @ a = 1 and b or c
            DUCKDB @ a = 1 and j -> 'k' is null
            MYSQL  @ a = 1 and b || c
            MYSQL  @ a = 1 and b xor c
            DUCKDB @ a = 1 and b between 1
            """)
    void aConditionThatAnAndMayNotRuleStaysWhole(Syntax syntax, String where) {
        assertThat(parts(Filter.of(syntax, where, null))).isEqualTo("(" + where + ")");
    }

    @Test
    void thousandsOfNestedConditionsDoNotOverflowTheStack() {
        String nested = "a > 0 and (".repeat(5_000) + "b" + ")".repeat(5_000);

        assertThat(Filter.of(Syntax.DUCKDB, nested, null).others()).hasSizeBetween(2, 20);
    }

    @Test
    void aConditionOfHundredsOfPartsStaysWhole() {
        String where = "a > 0 and ".repeat(200) + "b = 1";

        assertThat(parts(Filter.of(Syntax.DUCKDB, where, null))).isEqualTo("(" + where + ")");
    }

    private static String parts(Filter filter) {
        Stream<String> equalities = filter.equalities().entrySet().stream()
                .map(equality -> equality.getKey().column() + "=" + equality.getValue());
        return String.join(
                "; ", Stream.concat(equalities, filter.others().stream()).toList());
    }
}
