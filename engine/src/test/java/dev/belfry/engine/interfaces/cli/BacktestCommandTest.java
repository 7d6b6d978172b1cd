package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.Cli.Ran;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BacktestCommandTest {
    private static final String LATE =
            "{name: late, which: {table: loads, time: ts, by: [k]}, what: {freshness: %s}, who: [oncall], every: 5m}";

    private static final String TENANTS = """
        monitors:
          - name: busy
            for_each: {rows: [%s]}
            which: {table: loads, time: ts, where: "k = ${t}"}
            what: {measure: count(*), window: 30m, above: 0}
            who: [oncall]
        """;

    @TempDir
    Path home;

    private Cli cli(String... monitors) {
        return new Cli(home)
                .file(
                        "belfry.yaml",
                        "sources: {db: {type: duckdb, init: setup.sql}}\ndestinations: {oncall: {type: log}}")
                .file("setup.sql", """
                        create table loads as select '@a|b' as k, timestamptz '2024-03-01 10:00:00+00' + to_minutes(m) as ts
                        from (values (0), (25), (90), (120)) v(m)""")
                .file("rules/a.yaml", "monitors: [" + String.join(", ", monitors) + "]");
    }

    @Test
    void showsIncidentsPagesAndTimeFiring() {
        Ran ran = cli(LATE.formatted("{warning: 15m, critical: 30m}")).run("backtest", "--from", "2h");

        assertThat(ran.exit()).isEqualTo(Exit.FINE);
        assertThat(ran.err()).isEmpty();
        assertThat(ran.out())
                .containsPattern("10:45:00Z +2024-03-01T11:30:00Z +45m +critical")
                .contains("late [k=@a|b]: 0s to 1h\n")
                .containsPattern("late +3 +4 +1h\n")
                .containsPattern("firing  ·+█+·+█+·+█+\n")
                .endsWith("4 pages from 2024-03-01T10:00:00Z to 2024-03-01T12:00:00Z\n");
    }

    @Test
    void chartsOnlyTheIncidentsOfTheKeyThatItNames() {
        Cli cli = cli(LATE.formatted("15m")).file("setup.sql", """
        create table loads as select k, timestamptz '2024-03-01 10:00:00+00' + to_minutes(m) as ts
        from (select 'a', unnest([0, 30, 60, 75, 90, 105, 120]) union all select 'b', unnest([0, 15, 30, 45, 60, 75])) v(k, m)""");

        assertThat(cli.run("backtest", "--from", "2h").out())
                .contains("late [k=a]", "still open")
                .containsPattern("firing  ·+█+·+█+·+\n");
    }

    @Test
    void comparesWithOtherRulesInMarkdownThatKeepsKeysAsText() {
        Cli cli = cli(LATE.formatted("30m")).file("old/a.yaml", "monitors: " + LATE.formatted("15m"));
        String old = home.resolve("old").toString();

        assertThat(cli.run("backtest", "--from", "2h", "--against", old, "--format", "markdown")
                        .out())
                .contains(
                        "| k=\\@a\\|b |",
                        "| late | 1 instead of 3 | 1 instead of 3 | 30m instead of 1h |",
                        "**1 page instead of 3 from");
        assertThat(cli.run("backtest", "--from", "2h", "--against", old, "--json")
                        .json()
                        .findValuesAsText("rules"))
                .containsExactly("current", "against", "against", "against");
    }

    @Test
    void letsAParentThatWasNotNamedMuteItsChild() {
        String child =
                "{name: child, depends_on: {monitor: late, key: any}, for_each: {rows: [{team: x}]}, which: {table: loads, time: ts}, what: {freshness: 30m}, who: [oncall]}";

        Ran ran = cli(LATE.formatted("15m"), child).run("backtest", "child", "--from", "2h");

        assertThat(ran.out()).contains("team=x", "0 pages").doesNotContain("late");
    }

    @Test
    void neverShowsABrokenMonitorAsQuiet() {
        Ran ran = cli(LATE.formatted("15m").replace("loads", "missing")).run("backtest");

        assertThat(ran.exit()).isEqualTo(Exit.FAILED);
        assertThat(ran.err()).contains("error: late on db failed 20 times", "left out", "missing");
        assertThat(ran.out()).contains("Incomplete");
    }

    @Test
    void saysWhatItCouldNotReadAheadAndWhatHasNoPast() {
        String measure =
                "{name: %s, which: {table: loads, time: ts}, what: {measure: %s, window: %s, above: 9}, who: [oncall]}";

        Ran ran = cli(measure.formatted("a", "count(distinct k)", "1h"), measure.formatted("b", "count(*)", "all"))
                .run("backtest", "--from", "2h");

        assertThat(ran.err()).contains("a took a statement for each instant", "b reads no window of time");
    }

    @Test
    void namesABadRowAndJudgesTheRest() {
        String measure =
                "{name: m, which: {table: loads, time: ts}, who: [oncall], what: {window: 15m, above: 0, measure: \"sum(cast(if(minute(ts) = 25, k, '1') as int))\"}}";

        Ran ran = cli(measure).run("backtest", "--from", "2h", "--json");

        assertThat(ran.err()).contains("from 2024-03-01T10:30:00Z", "the row of 2024-03-01 10:25 UTC is left out");
        assertThat(ran.json().findValuesAsText("opened")).containsExactly("2024-03-01T10:15:00Z");
        assertThat(ran.json().findValuesAsText("severity")).containsExactly("critical");
        assertThat(ran.exit()).isEqualTo(Exit.FAILED);
    }

    @Test
    void scansATableOnceForAllItsTenants() {
        Cli cli = cli().file("setup.sql", """
        create view loads as select k, timestamptz '2024-03-01 11:00:00+00' as ts, (select random()) as scan
        from (values ('a'), ('b'), ('c')) v(k)""");

        Ran ran = cli.file(
                        "rules/a.yaml",
                        TENANTS.formatted("{t: a}, {t: b}, {t: c}").replace("count(*)", "max(scan)"))
                .run("backtest", "--from", "2h", "--json");

        assertThat(ran.json().findValuesAsText("message"))
                .hasSize(3)
                .containsOnly(ran.json().at("/0/message").asText());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        varchar collate nocase | ('acme')           | acme | ACME
        varchar collate nocase | ('ACME'), ('beta') | acme | beta
        integer                | (7)                | 7    | 007
        varchar                | ('o''h'), ('b')    | o'h  | b
        """)
    void givesEachTenantTheRowsThatTheDatabaseTakesForItsOwn(String type, String rows, String one, String other) {
        Ran ran = tenants(type, rows, one, other).run("backtest", "--from", "2h", "--json");

        assertThat(ran.json().findValuesAsText("t")).containsExactlyInAnyOrder(one, other);
    }

    @Test
    void aTenantsSumAtItsOwnLimitIsJudgedAsTheDatabaseAddsIt() {
        Cli cli = cli().file("setup.sql", """
        create table loads as select 'b' as k, x::double as x, timestamptz '2024-03-01 11:10:00+00' + to_minutes(m) as ts
        from (values (0.1, 0), (0.2, 15), (0.3, 30)) v(x, m)""")
                .file(
                        "rules/a.yaml",
                        TENANTS.formatted("{t: a, most: 9}, {t: b, most: 0.6}")
                                .replace("count(*), window: 30m, above: 0", "sum(x), window: 1h, above: '${most}'"));

        assertThat(cli.run("eval").exit()).isEqualTo(Exit.ALERTS);
        assertThat(cli.run("backtest", "--from", "0s", "--json").json().findValuesAsText("t"))
                .containsExactly("b");
    }

    private Cli tenants(String type, String rows, String... names) {
        return cli().file(
                        "setup.sql",
                        "create table loads(k %s, ts timestamptz default '2024-03-01 11:00:00+00'); insert into loads(k) values %s"
                                .formatted(type, rows))
                .file(
                        "rules/a.yaml",
                        TENANTS.formatted(Stream.of(names)
                                .map(name -> "{t: \"" + name + "\"}")
                                .collect(Collectors.joining(", "))));
    }

    @Test
    void refusesASpanThatIsBackwardsOrEndless() {
        Cli cli = cli(LATE.formatted("15m"));

        assertThat(cli.run("backtest", "--from", "2025-01-01").err()).contains("is before the start");
        assertThat(cli.run("backtest", "--from", "1900-01-01").err()).contains("5,000,000");
    }
}
