package dev.belfry.engine.querying.criteria.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnTypesTest {
    @Test
    void snowflakesOneIntegerTypeAnswersToEveryIntegersName() {
        assertThat(List.of("int", "BIGINT", "number", "decimal(38, 0)", "numeric"))
                .allMatch(type -> ColumnTypes.matches(type, new HistoryNeed.Field("ID", "NUMBER(38,0)", "number")));
        assertThat(List.of("int", "number(38,0)", "text"))
                .noneMatch(type -> ColumnTypes.matches(type, new HistoryNeed.Field("TOTAL", "NUMBER(10,2)", "number")));
    }
}
