package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.Cli.Ran;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.querying.source.TestPostgres;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;

class TestCommandTest {
    private static final String LATE =
            "{name: late, which: {source: snow, table: ops.loads, time: ts, by: [tenant]}, what: {freshness: 1h}, who: [oncall]%s}";

    @TempDir
    Path home;

    private Cli cli(String monitor, String tests) {
        return new Cli(home)
                .file("belfry.yaml", """
                        sources:
                          snow: {type: snowflake, account: a, user: u, token: "${UNSET}"}
                          my: {type: mysql, url: "${UNSET}"}
                          pg: {type: postgres, url: "${PG}"}
                          admin: {type: duckdb, writable: true}
                        destinations: {oncall: {type: log}, boss: {type: log}}
                        actions: {restart: {source: admin, sql: select 1}}
                        """)
                .file("rules/a.yaml", "monitors:\n  - " + monitor)
                .file("rules/a.test.yaml", tests);
    }

    private void passes(String monitor, String test) {
        Ran ran = cli(monitor, "tests:\n  - name: it\n" + test.indent(4)).run("test");
        assertThat(ran.out() + ran.err()).isEqualTo("ok    it\n1 test: 1 passed, 0 failed\n");
        assertThat(ran.exit()).isEqualTo(Exit.FINE);
    }

    @Test
    void followsSilencesEscalationsAcknowledgementsAndLateRows() {
        passes(LATE.formatted(", escalate: {after: 7m, who: [boss]}"), """
                tables: {loads: [{tenant: a, ts: +0s}]}
                timeline:
                  - {at: +1h, silence: 50m}
                  - {at: +2h, acknowledge: true, key: {tenant: a}}
                  - {at: +3h, insert: {loads: [{tenant: a, ts: +150m}]}}
                expect:
                  - {at: +10m, status: ok, value: 10m}
                  - {at: +110m, trigger: oncall, severity: critical}
                  - {at: +117m, trigger: boss}
                  - {at: +2h, acknowledge: [oncall, boss]}
                  - {at: 3h, resolve: [oncall, boss], key: {tenant: a}}
                """);
    }

    @Test
    void aTimeInQuotesIsStillATime() {
        passes(LATE.formatted(""), """
                tables: {loads: [{tenant: a, ts: "-15m"}]}
                expect: [{at: "+1h", trigger: oncall}]
                """);
    }

    @Test
    void pagesOnlyAfterARemedyHasHadItsTime() {
        passes(LATE.formatted(", then: {run: restart, wait: 4m, max: 1}"), """
                tables: {loads: [{tenant: a, ts: +0s}]}
                expect:
                  - {at: +75m, run: restart}
                  - {at: +79m, trigger: oncall}
                """);
    }

    @Test
    void readsMySqlQuotesWithoutAConnection() {
        passes("""
                name: m
                    which: {source: my, table: shop.order, time: ts, where: "`group` in (\\"a\\", 'it\\\\'s')"}
                    what: {measure: avg(`n`), window: 1h, above: 5}
                    who: [oncall]""", """
                tables:
                  order: [{ts: -1m, group: a, n: 1}, {ts: -1m, group: "it's", N: 0, $times: 2}, {ts: -1m, group: b, n: 99}]
                expect: {at: 0, value: 0.33}
                """);
    }

    @Test
    void takesTheRowsOfAShowAndTheirChanges() {
        passes(
                "{name: m, which: {source: snow, query: show tasks, by: [name]}, what: {sql: state = 'suspended'}, who: [oncall]}",
                """
                query: [{name: LOAD, state: started}]
                timeline: {at: +20m, query: [{name: LOAD, state: suspended}]}
                expect: {at: +30m, trigger: oncall, key: {name: LOAD}}
                """);
    }

    @Test
    void runsTheQueriesOfForEachAndExpectOnItsTables() {
        passes("""
                name: m
                    for_each: {query: select tenant from ops.tenants where enabled}
                    which: {source: snow, table: "${tenant}.ops.runs", time: ts, by: [job], expect: {query: select job from jobs}}
                    what: {freshness: 1h}
                    who: [oncall]""", """
                tables:
                  tenants: [{tenant: a, enabled: true}, {tenant: b, enabled: true}, {tenant: c, enabled: false}]
                  jobs: [{job: "007"}]
                  a.ops.runs: [{job: 007, ts: -1m}]
                  b.ops.runs: {columns: {job: text, ts: timestamptz}}
                expect: {at: 0, trigger: oncall, key: {tenant: b, job: 007}}
                """);
    }

    @Test
    void castsToTheTypesThatAreDeclared() {
        passes("{name: m, which: {source: pg, table: t}, what: {sql: \"doc ->> 'a' = '1'\"}, who: [oncall]}", """
                tables: {t: {columns: {doc: json}, rows: [{doc: '{"a": 1}'}, {doc: null}]}}
                expect: {at: 0, trigger: oncall, value: 1}
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-01T13:00:00Z",
                "2024-03-01 14:00 +01:00",
                "2024/3/1 13:00",
                "1 Mar 2024 1:00 pm",
                "March 1 2024 13:00:00.000 UTC"
            })
    void readsAFileAsPeopleSaveIt(String time) {
        String tests = """
                \uFEFFFrom: %1$s
                tests:
                  - name: it
                    tables: {Loads: [{Tenant: a, TS: %1$s}]}
                    expect: {at: 2024-03-01 14:15, trigger: oncall}
                """.formatted(time).replace("\n", "\r\n");

        assertThat(cli(LATE.formatted(""), tests).run("test").out()).isEqualTo("ok    it\n");
    }

    @Test
    void showsExpectedAgainstActualInEveryFormat() throws Exception {
        Cli cli = cli(LATE.formatted(""), """
                tables: {loads: [{tenant: a, ts: +0s}]}
                tests:
                  - name: <too> early & wrong
                    to: +2h
                    expect:
                      - {at: +1h, trigger: oncall}
                      - {at: +30m, status: breach}
                  - {name: quiet, to: +1h, expect: []}
                """);

        Ran ran = cli.run("test", "--junit", home.resolve("out/junit.xml").toString());

        assertThat(ran.exit()).isEqualTo(Exit.ALERTS);
        assertThat(ran.out())
                .contains(
                        "ok    quiet", "a.test.yaml:3)", "expected  breach", "actual    ok, value 1800 late [tenant=a]")
                .containsPattern(
                        "missing +\\+1h .* trigger oncall \\(line 6\\)\n +unexpected +\\+1h15m .* trigger oncall \\[tenant=a] critical");
        Element suite = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(home.resolve("out/junit.xml").toFile())
                .getDocumentElement();
        assertThat(suite.getAttribute("failures")).isEqualTo("1");
        assertThat(((Element) suite.getFirstChild()).getAttribute("name")).isEqualTo("<too> early & wrong");
        assertThat(cli.run("test", "late", "--json").json().findValuesAsText("status"))
                .containsExactly("failed", "passed");
    }

    @Test
    void failsWhenNobodyIsToldOnlyBecauseTheRuleCannotRun() {
        Ran ran = cli(LATE.formatted(""), "tests: {name: it, to: +1h, expect: []}")
                .run("test");

        assertThat(ran.exit()).isEqualTo(Exit.ALERTS);
        assertThat(ran.out()).contains("late on snow failed at +0s", "give the table's rows");
    }

    @Test
    void reportsEveryMistakeWithItsPlace() {
        Ran ran = cli(LATE.formatted(""), """
                tests:
                  - name: a
                    tables: {loads: [{ts: 01/03/2024}], empty: []}
                    expect:
                      - {at: +1h, triger: oncall}
                      - {at: +1h, trigger: oncal}
                      - {at: 2020-01-01, resolve: oncall}
                  - {name: b, monitors: lat, expect: []}
                  - {name: c, expect: []}
                  - {name: d, to: +900w, expect: []}
                """).run("test");

        assertThat(ran.exit()).isEqualTo(Exit.BAD_USAGE);
        assertThat(ran.err())
                .containsSubsequence(
                        "a.test.yaml:3:27: \"01/03/2024\" is not a time that reads the same everywhere",
                        "a.test.yaml:3:48: a table without rows needs its columns",
                        "a.test.yaml:5:19: unknown key \"triger\"; try \"trigger\"",
                        "a.test.yaml:6:9: unknown destination \"oncal\"; try \"oncall\"",
                        "a.test.yaml:7:14: 2020-01-01T00:00:00Z is outside the test",
                        "a.test.yaml:8:25: unknown monitor \"lat\"; try \"late\"",
                        "a.test.yaml:9:5: \"to\" is missing",
                        "a.test.yaml:10:5: a monitor would run more than 100,000 times");
    }

    @Test
    void runsOnTheSourceItselfWithoutItsTable() {
        Cli cli = cli(
                "{name: m, which: {source: pg, table: ops.t, time: ts}, what: {sql: initcap(Name) = 'Ab', window: 1h}, who: [oncall]}",
                """
                tests:
                  name: it
                  tables: {t: [{Name: aB, ts: +1m}]}
                  expect: [{at: +15m, trigger: oncall}, {at: +75m, resolve: oncall}]
                """);

        assertThat(cli.run("test").out()).contains("FAIL", "use --source");
        assertThat(cli.run("test", "--source", "my").err()).contains("no monitor of these tests reads my");
        assertThat(cli.variable("PG", TestPostgres.newDatabase())
                        .run("test", "--source", "pg")
                        .out())
                .isEqualTo("ok    it\n");
    }

    @Test
    void aSlipInATablesNameDoesNotPassOnTheSourcesOwnRows() {
        String url = TestPostgres.newDatabase();
        TestPostgres.execute(url, "create table loads(ts timestamptz, n int)");
        Cli cli = cli(
                "{name: m, which: {source: pg, table: loads, time: ts}, what: {sql: n > 1, window: 1h}, who: [oncall]}",
                "tests: {name: it, to: +1h, tables: {laods: [{n: 2, ts: +1m}]}, expect: []}");

        Ran ran = cli.variable("PG", url).run("test", "--source", "pg");

        assertThat(ran.exit()).isEqualTo(Exit.ALERTS);
        assertThat(ran.out()).contains("nothing reads the rows given for laods");
    }

    @Test
    void saysWhatATestLacks() {
        String test = "tests: {name: it, tables: {loads: [{%s ts: +0s}]}, expect: [{at: +30m, trigger: oncall}]}";

        assertThat(cli(LATE.formatted(""), test.formatted("")).run("test").out())
                .contains("only the columns that its rows name");
        assertThat(cli(LATE.formatted(", for_each: {query: select t from teams}"), test.formatted("tenant: a,"))
                        .run("test")
                        .out())
                .contains("late: for_each failed", "under \"tables\"");
        assertThat(cli(LATE.formatted(""), test.formatted("tenant: a,"))
                        .run("test")
                        .out())
                .containsPattern("at the end  ok.*30m old");
    }

    @Test
    void describesTestFilesToEditors() {
        assertThat(new Cli(home).run("schema", "test").json().get("properties").fieldNames())
                .toIterable()
                .contains("tests", "tables", "from");
    }
}
