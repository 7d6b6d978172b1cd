package dev.belfry.engine.querying.evaluate;

import static dev.belfry.engine.querying.evaluate.Trial.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each shape of statement, on a database that is neither DuckDB nor PostgreSQL. */
class AnsiSqlTest {
    @TempDir
    Path home;

    @Test
    void h2AcceptsEveryStatement() throws Exception {
        TestSources.installH2(home);
        Path script = Files.writeString(home.resolve("setup.sql"), """
                create table if not exists runs as select x as n, 'job' || mod(x, 2) as job,
                  timestamp with time zone '2024-03-02 11:30:00+00' + x * interval '1' minute as ts
                from system_range(0, 9)""");
        SourceConfig h2 = TestSources.source(
                "db", Syntax.ANSI, TestSources.jdbc("jdbc:h2:mem:app;INIT=RUNSCRIPT FROM '" + script + "'"));
        List<String> monitors = new ArrayList<>(List.of(
                "which: {table: runs, time: ts, by: job, expect: [job1, job2]}, what: {freshness: 10m}, show: n",
                "which: {table: runs, time: ts, by: job}, what: {sql: n = 9, window: 1h, latest: true}, show: n",
                "which: {table: runs, time: ts, by: job}, what: {java: 'row.number(\"n\") > 8', window: 1h, latest: true}, show: n",
                "which: {table: runs}, what: {sql: n > 7}, show: n"));
        IntStream.rangeClosed(0, 10)
                .forEach(n -> monitors.add(
                        "which: {table: runs, time: ts, where: n = %d}, what: {measure: sum(n) + count(*), window: 1h, above: 99}"
                                .formatted(n)));

        try (Trial trial = new Trial(new Warehouse(home, h2)).monitors(monitors)) {
            assertThat(trial.results(NOON))
                    .contains(
                            "m0 job=job1 BREACH 1260 critical",
                            "m0 job=job2 BREACH critical",
                            "m1 job=job1 BREACH 1 critical",
                            "m2 job=job1 BREACH 1 critical",
                            "m3 BREACH 2 critical",
                            "m4 OK 1",
                            "m13 OK 10",
                            "m14 NO_DATA");
            assertThat(trial.warehouse.refusals).isEmpty();
            assertThat(OneRun.verify(trial.rules, trial.warehouse.sources, trial.warehouse.java, NOON))
                    .isEmpty();
        }
    }
}
