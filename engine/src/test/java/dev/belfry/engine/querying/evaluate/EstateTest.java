package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.TestRules;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EstateTest {
    private static final int TENANTS = 1_000;
    private static final List<String> CRITERIA = List.of(
            "freshness: '${max_age}'",
            "freshness: 1d",
            "measure: count(*), window: 1h, below: 1",
            "measure: count(*), window: 1d, above: 1000",
            "measure: avg(seconds), window: 1h, above: '${max_seconds}'",
            "measure: max(seconds), window: 1d, above: 5000",
            "measure: sum(seconds), window: 6h, above: 9000",
            "sql: status = 'FAILED', window: 1h",
            "sql: status = 'CANCELLED', window: 1h",
            "sql: seconds > 5000, window: 15m");

    @Test
    void threeSourcesAThousandTenantsAndTenMonitorsTakeAFewStatementsATable(@TempDir Path home) throws IOException {
        Files.writeString(home.resolve("setup.sql"), """
                create table tenants as
                  select 't' || n tenant, (1 + n %% 3) || 'h' max_age, 100 + n max_seconds from range(%d) r(n);
                create table runs as
                  select tenant, timestamptz '2024-03-02 11:50:00+00' finished, 60 as seconds,
                    case tenant when 't7' then 'FAILED' else 'SUCCEEDED' end status from tenants;
                """.formatted(TENANTS));
        Path file = Files.writeString(home.resolve("belfry.yaml"), """
                sources:
                  prod-us: {type: duckdb, init: setup.sql}
                  prod-eu: {type: duckdb, init: setup.sql}
                  prod-ap: {type: duckdb, init: setup.sql}
                destinations: {oncall: {type: log}}
                """);
        Config config = ConfigReader.read(file, name -> null);
        Map<String, Integer> sent = new ConcurrentHashMap<>();
        Statement.Runner counting = (source, statement, eachRow) -> {
            sent.merge(source.name(), 1, Integer::sum);
            return Statement.Runner.REAL.run(source, statement, eachRow);
        };

        try (Sources sources = new Sources(config)) {
            List<Monitor> monitors = TestRules.of(config, rules()).families().stream()
                    .flatMap(family -> family.expander().expand(Families.rows(family, sources)).monitors().stream())
                    .toList();
            List<Evaluation> evaluations = new Evaluator(
                            new Readings(sources, Readers.of(new JavaPredicates(home)), counting))
                    .evaluate(monitors, Trial.NOON, id -> Memory.EMPTY);

            assertThat(evaluations).hasSize(3 * TENANTS * CRITERIA.size());
            assertThat(evaluations)
                    .filteredOn(evaluation ->
                            ((Evaluation.Judged) evaluation).verdicts().get(0).status() != Verdict.Status.OK)
                    .map(evaluation -> evaluation.monitor().id().toString())
                    .containsExactlyInAnyOrder(
                            "m7 on prod-us (tenant=t7)", "m7 on prod-eu (tenant=t7)", "m7 on prod-ap (tenant=t7)");
            assertThat(sent)
                    .hasSize(3)
                    .allSatisfy((source, statements) -> assertThat(statements).isLessThanOrEqualTo(5));
        }
    }

    private static String rules() {
        return """
                defaults:
                  for_each: {query: select * from tenants}
                  which: {source: prod-*, table: runs, time: finished, where: 'tenant = ${tenant}'}
                  who: oncall
                monitors:
                """
                + IntStream.range(0, CRITERIA.size())
                        .mapToObj(i -> "  - {name: m" + i + ", what: {" + CRITERIA.get(i) + "}}\n")
                        .collect(Collectors.joining());
    }
}
