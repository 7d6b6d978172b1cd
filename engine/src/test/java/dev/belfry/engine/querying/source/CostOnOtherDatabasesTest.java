package dev.belfry.engine.querying.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.cost.CostQuestion;
import dev.belfry.engine.querying.cost.CostReport;
import dev.belfry.engine.querying.cost.Costs;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Beside the fixtures of the databases that only this package starts. */
class CostOnOtherDatabasesTest {
    private static final Instant MIDNIGHT = Instant.parse("2024-03-01T00:00:00Z");
    private static final Instant END = MIDNIGHT.plus(Duration.ofDays(1));
    private static final String SET_UP = """
            CREATE TABLE IF NOT EXISTS history AS SELECT 'WH' AS warehouse_name, 'ana' AS user_name,
              TIMESTAMP '2024-03-01 03:00:00' AS start_time, TIMESTAMP '2024-03-01 05:59:59' AS end_time""";

    @Test
    void mariaDbGivesTheSameCost(@TempDir Path folder) throws Exception {
        try (TestMariaDb server = new TestMariaDb(folder)) {
            server.execute(SET_UP);
            assertCost(folder, TestSources.source("db", Syntax.MYSQL, TestSources.jdbc(server.url())));
        }
    }

    @Test
    void standardSqlGivesTheSameCost(@TempDir Path home) throws Exception {
        TestSources.installH2(home);
        assertCost(home, TestSources.source("db", Syntax.ANSI, TestSources.jdbc("jdbc:h2:mem:cost;INIT=" + SET_UP)));
    }

    private static void assertCost(Path home, SourceConfig source) {
        try (Sources sources = new Sources(TestSources.config(home, Set.of(), source))) {
            CostQuestion question = new CostQuestion(
                    "history", List.of("user"), MIDNIGHT, END, ZoneOffset.UTC, Duration.ofMinutes(1), END);
            assertThat(Costs.of(sources.get("db"), question).groups())
                    .singleElement()
                    .satisfies(group -> {
                        assertThat(group.relativeCost()).isEqualByComparingTo("0.125");
                        assertThat(group.saving()).isEqualTo(new CostReport.Saving(10_859, 0, 10_859));
                    });
        }
    }
}
