package dev.belfry.engine.alerting.replay.ruletest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.querying.source.databases.Databases;
import dev.belfry.rules.sql.Syntax;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowInlinerTest {
    private final Dialect dialect = Databases.dialect(Syntax.DUCKDB);
    private final TestRows rows =
            new TestRows(List.of(new Column("n", "", Column.Kind.DECIMAL)), List.of(List.of(1)), 0);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            select n from t                                        | select n from # t
            select t.n from "DB"."OPS"."T" where 1 = 1             | select t.n from # "T" where 1 = 1
            select 1 from t a join ops.t as b on a.n = b.n, t      | select 1 from # a join # as b on a.n = b.n, # t
            select a, t, 'from t' from u order by a, t             | select a, t, 'from t' from u order by a, t
            select extract(day from t), a is distinct from t from t| select extract(day from t), a is distinct from t from # t
            select (select 1 from t), t from (select a, t from t) x| select (select 1 from # t), t from (select a, t from # t) x
            with t as (select * from t) select * from t            | with t as (select * from # t) select * from t
            select 1 from (t left join u using (a, t))             | select 1 from (# t left join u using (a, t))
            select 1 from t(3)                                     | select 1 from t(3)
            select 1 from t union all select a, t from u           | select 1 from # t union all select a, t from u
            """)
    void replacesTablesAndNothingElse(String sql, String expected) {
        assertThat(new RowInliner(dialect, Map.of("t", rows), name -> {}).into(sql))
                .isEqualTo(expected.replace("#", "(" + rows.select(dialect) + ")"));
    }
}
