package dev.belfry.rules.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableIdTest {
    @Test
    void everySpellingOfATableGivesOneId() {
        assertThat(List.of("raw.orders", "RAW.Orders", "\"raw\".\"orders\""))
                .allMatch(typed -> Names.tableId(Syntax.POSTGRES, typed).equals(TableId.of("raw", "orders")));
        assertThat(Names.tableId(Syntax.SNOWFLAKE, "db.raw.\"Orders\"")).isEqualTo(TableId.of("DB", "RAW", "Orders"));
        assertThat(Names.tableId(Syntax.BIGQUERY, "`my-project.raw.orders`"))
                .isEqualTo(TableId.of("my-project", "raw", "orders"));
    }

    @Test
    void oddNamesSurviveTextAndSql() {
        for (String name : List.of("a b", "a.b", "say \"hi\"", "MiXed", "back`tick", "\"", ".")) {
            TableId id = TableId.of("my schema", name);
            assertThat(TableId.parse(id.toString())).isEqualTo(id);
            for (Syntax syntax : List.of(Syntax.POSTGRES, Syntax.MYSQL, Syntax.SNOWFLAKE, Syntax.DUCKDB)) {
                assertThat(Names.tableId(syntax, id.spelled(syntax::quote))).isEqualTo(id);
            }
        }
    }

    @Test
    void aShortNameMayBeALongerOne() {
        assertThat(TableId.of("Orders").mayBe(TableId.of("db", "raw", "orders")))
                .isTrue();
        assertThat(TableId.of("marts", "orders").mayBe(TableId.of("db", "raw", "orders")))
                .isFalse();
    }

    @Test
    void globsMatchInAnyCaseAndKeepToTheirDatabase() {
        TableGlobs globs = TableGlobs.of(List.of("raw.*", "other.marts.*", "own.ops.*"), List.of("*.tmp_*"));
        assertThat(List.of("RAW.Orders", "other.marts.x", "ops.x", "raw.\"a.b\""))
                .allMatch(table -> globs.matches(TableId.parse(table), "OWN"));
        assertThat(List.of("raw.TMP_x", "other.raw.x", "marts.x", "other.marts.tmp_1"))
                .noneMatch(table -> globs.matches(TableId.parse(table), "OWN"));
    }
}
