package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.querying.source.TestPostgres;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code equals} across a file and PostgreSQL. */
class EqualsCommandTest {
    private static final String NOON = "2024-03-01T12:00:00Z";

    private Cli cli;

    @BeforeEach
    void start(@TempDir Path home) {
        String url = TestPostgres.newDatabase();
        TestPostgres.execute(url, """
                create table sales (at timestamptz, area text, cents int);
                insert into sales values ('2024-03-01 10:00Z', 'eu', 1000), ('2024-03-01 10:00Z', 'us', 1000),
                  ('2024-03-01 11:00Z', 'africa', 400), ('2024-02-01 10:00Z', 'eu', 99)""");
        cli = new Cli(home)
                .file(
                        "orders.csv",
                        "ts,region,amount\n2024-03-01T10:00:00Z,eu,9.9\n2024-03-01T10:00:00Z,us,9\n2024-03-01T10:00:00Z,asia,1\n")
                .file("belfry.yaml", """
                        sources:
                          db: {type: duckdb, tables: {orders: orders.csv}}
                          app: {type: postgres, url: '%s'}
                          secret: {type: duckdb, allowed_destinations: [ops]}
                          down: {type: postgres, url: 'jdbc:postgresql://127.0.0.1:9/none'}
                        destinations: {pager: {type: log}, ops: {type: log}}
                        """.formatted(url));
    }

    @Test
    void eachKeyOfEitherSideIsComparedForTheSameSpan() {
        rule("source: app, table: sales, time: at, by: [area], measure: sum(cents) / 100.0");

        assertThat(cli.run("eval", "--at", NOON).out().lines().skip(1).map(line -> line.replaceAll(" +", " ")))
                .hasSize(4)
                .anyMatch(line -> line.matches("ok .*region=eu .*"))
                .anyMatch(line -> line.matches(
                        "breach .*region=us .* is 9 in orders on db and 10 in sales on app, a difference of -1 .*"))
                .anyMatch(line -> line.matches("breach .*region=africa .*absent in orders.*"))
                .anyMatch(line -> line.matches("breach .*region=asia .*absent in sales.*"));
        assertThat(cli.run("backtest", "--from", "2024-03-01T09:00:00Z", "--to", NOON)
                        .out())
                .contains("region=africa");
    }

    @Test
    void aFailureNamesItsSide() {
        rule("source: app");
        assertThat(cli.run("eval").out()).contains("error", "orders on app");
        rule("source: down");
        assertThat(cli.run("eval").out()).contains("error", "orders on down");
    }

    @Test
    void mistakesAreFoundWithoutAConnection() {
        rule("source: secret");
        assertThat(cli.run("check").exit())
                .as("the other source's allowed_destinations")
                .isEqualTo(Exit.BAD_USAGE);
        rule("source: app, by: [a, b]");
        Cli.Ran ran = cli.run("check");
        assertThat(ran.out() + ran.err()).contains("as many columns");
    }

    @Test
    void aTestGivesEachSourceItsOwnRows() {
        rule("source: app");
        cli.file("rules/r.test.yaml", """
                tests:
                  - name: a lost row pages
                    tables:
                      orders: [{ts: -1h, region: eu, amount: 5}]
                      "app:orders": [{ts: -1h, region: eu, amount: 5}, {ts: +50m, region: eu, amount: 2}]
                    expect:
                      - {at: +1h, trigger: pager, value: -2}
                """);
        Cli.Ran ran = cli.run("test");
        assertThat(ran.exit()).as(ran.out() + ran.err()).isEqualTo(Exit.FINE);
    }

    private void rule(String other) {
        cli.file("rules/r.yaml", """
                monitors:
                  - name: same
                    which: {source: db, table: orders, time: ts, by: [region]}
                    what: {measure: sum(amount), window: 1d, equals: {%s}, tolerance: 2%%}
                    who: [pager]
                """.formatted(other));
    }
}
