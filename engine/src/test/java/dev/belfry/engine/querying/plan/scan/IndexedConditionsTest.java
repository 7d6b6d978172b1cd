package dev.belfry.engine.querying.plan.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.TestDatabase;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.sql.Syntax;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IndexedConditionsTest {
    private static final Instant NOON = Instant.parse("2024-03-02T12:00:00Z");

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void aConditionThatAnIndexServesLeavesTheScanAndTheOthersStay(Syntax syntax, @TempDir Path folder)
            throws Exception {
        String numbers = """
                (with recursive n(i) as (select 0 union all select i + 1 from n where i < 199)
                 select a.i * 100 + b.i + 1 as seq from n a join n b on b.i < 100) numbers""";
        String setUp = """
                create table t(ts INSTANT, indexed integer, bare integer);
                insert into t select '2024-03-02 00:00:00', seq, seq from %s;
                create index by_number on t(indexed); analyze %s t""".formatted(numbers, syntax == Syntax.MYSQL ? "table" : "");
        try (TestDatabase db = new TestDatabase(syntax, folder, setUp)) {
            List<Monitor> monitors =
                    db.monitors(Stream.of("bare > 0", "indexed > 19990", "bare > 19990", "indexed > 10")
                            .map(where ->
                                    "which: {table: t, time: ts, where: %s}, what: {measure: sum(bare - bare + 1), window: 1d, below: 1}"
                                            .formatted(where))
                            .toList());

            assertThat(TestDatabase.results(db.warehouse.readings, monitors, NOON)
                            .values())
                    .containsExactly(List.of("OK 20000"), List.of("OK 10"), List.of("OK 10"), List.of("OK 19990"));
            assertThat(db.warehouse.scans())
                    .singleElement()
                    .asString()
                    .contains("CASE WHEN (bare > 19990)", "CASE WHEN (indexed > 10)", "AND (indexed > 19990)")
                    .doesNotContain("CASE WHEN (indexed > 19990)");

            TestDatabase.results(db.warehouse.readings, monitors, NOON.plusSeconds(60));
            assertThat(db.warehouse.sent()).hasSize(1);
            assertThat(db.warehouse.refusals).isEmpty();
        }
    }
}
