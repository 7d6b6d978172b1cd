package dev.belfry.rules.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesReadTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select a, b from raw.x join y on f(a, b) order by a, b | [raw.x, y]
            select * from x a, raw.y as b, z where a.id in (1, c) group by d, e | [x, raw.y, z]
            select * from (select a, b from x) s, y, lateral flatten(input => a), unnest([a, b]) | [x, y]
            select * from (x join (y, z) on a = b), (values (a), (b)) v(c, d) | [x, y, z]
            with s as (select a from x), t as (select 1) select * from s, t, y | [x, y]
            select extract(year from ts), a is distinct from b, c from x union select d, e from x | [x]
            """)
    void findsEachTableOnce(String sql, String tables) {
        assertThat(TablesRead.by(Syntax.DUCKDB, sql)).hasToString(tables);
    }
}
