package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.querying.source.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BelfryTest {
    private static final String CONFIG = """
            sources: {db: {type: duckdb, init: setup.sql}}
            destinations: {oncall: {type: log}}
            """;
    private static final String RULES = """
            defaults: {who: oncall}
            monitors:
              - name: load-late
                which: {table: runs, time: ts, by: tenant}
                what: {freshness: 1h}
              - name: load-slow
                which: {table: runs}
                what: {measure: max(seconds), above: 100}
            """;

    private Path home;
    private Cli cli;

    @BeforeEach
    void writeFiles(@TempDir Path folder) {
        home = folder;
        cli = new Cli(folder)
                .file("belfry.yaml", CONFIG)
                .file("rules/a.yaml", RULES)
                .file("setup.sql", """
                create table runs (tenant varchar, ts timestamp, seconds int);
                insert into runs values ('zürich', '2024-03-01 09:00', 5), ('acme', '2024-03-01 11:30', 7);
                """);
    }

    @Test
    void evalPutsWhatAlertsLastAndExitsWithOne() {
        Cli.Ran ran = cli.run("eval");

        assertThat(ran.exit()).isEqualTo(Exit.ALERTS);
        assertThat(ran.out().lines())
                .hasSize(4)
                .last()
                .asString()
                .matches("breach +critical +load-late +db +tenant=zürich .*");
        assertThat(ran.err()).isEqualTo("3 results: 1 would alert, 0 errors\n");
    }

    @Test
    void evalChoosesByGlobAndTimeAndTakesItsOptionsOnEitherSide() {
        String config = home.resolve("belfry.yaml").toString();
        cli.variable("BELFRY_CONFIG", "elsewhere.yaml");

        Cli.Ran ran = cli.run("--json", "-c", config, "eval", "*-slow", "--at", "2024-03-01T12:00Z");

        assertThat(ran).isEqualTo(cli.run("eval", "load-slow", "-c", config, "--json"));
        assertThat(ran.exit()).isEqualTo(Exit.FINE);
        assertThat(ran.json().findValuesAsText("value")).containsExactly("7");
    }

    @Test
    void aBadTenantFailsAloneAndEachKeyHoldsItsInstance() {
        Cli.Ran ran = cli.file("rules/a.yaml", """
                monitors:
                  - name: slow
                    for_each: {query: "select * from (values ('eu', '6'), ('us', 'many')) t (region, most)"}
                    which: {table: runs, by: tenant, where: seconds > 6}
                    what: {measure: max(seconds), above: "${most}"}
                    who: oncall
                """).run("eval", "--json");

        assertThat(ran.exit()).isEqualTo(Exit.FAILED);
        assertThat(ran.json().findValuesAsText("status")).containsExactly("breach", "error");
        assertThat(ran.json().findValues("key"))
                .map(JsonNode::toString)
                .containsExactly("{\"region\":\"eu\",\"tenant\":\"acme\"}", "{\"region\":\"us\"}");
    }

    @Test
    void aTypoGetsASuggestion() {
        assertRefused(cli.run("eval", "load-lat"), Exit.BAD_USAGE, "try \"load-late\"");
        assertRefused(cli.run("chek"), Exit.BAD_USAGE, "belfry check");
        assertRefused(cli.run("eval", "--at", "yesterday"), Exit.BAD_USAGE, "write it as 2024-03-01T10:00:00Z");
        assertRefused(cli.run("eval", "--log-level", "loud"), Exit.BAD_USAGE, "debug, info");
        assertRefused(cli.run("packs", "nothing"), Exit.BAD_USAGE, "unknown pack");
        assertRefused(cli.run("packs", "null-rate"), Exit.BAD_USAGE, "try \"checks/null-rate\"");
        assertRefused(cli.run("eval", "rules/a.yml"), Exit.BAD_USAGE, "is not a rule file");
        assertRefused(cli.run("import", "manifest.json"), Exit.BAD_USAGE, "is not a command; choose from dbt");
        assertRefused(cli.run("tune", "load", "slow"), Exit.BAD_USAGE, "too many arguments");
        assertRefused(cli.run("init", "--url", "postgres://me@db"), Exit.BAD_USAGE, "names no database");
        assertRefused(cli.run("init", "--url", "postgres://db/app"), Exit.BAD_USAGE, "names no user");
    }

    @Test
    void brokenYamlIsPlacedInItsFile() {
        cli.file("rules/b, c.yaml", "monitors:\n  - name: [x\n");

        assertRefused(cli.run("eval"), Exit.BAD_USAGE, home.resolve("rules/b, c.yaml") + ":");
        assertRefused(
                cli.run("check", "--format", "github"),
                Exit.BAD_USAGE,
                "::error file=" + home + "/rules/b%2C c.yaml,line=");
        assertThat(cli.run("check", "--json").json().findValuesAsText("level")).containsExactly("error");
    }

    @Test
    void aMissingConfigurationIsNamed() {
        assertRefused(cli.run("check", "-c", home.resolve("none.yaml").toString()), Exit.BAD_USAGE, "none.yaml");
    }

    @Test
    void aMissingTablePassesOfflineAndFailsOnlyItsOwnMonitorWhenConnected() {
        cli.file("rules/a.yaml", RULES.replace("{table: runs}", "{table: rnus}"));

        assertThat(cli.run("check")).isEqualTo(new Cli.Ran(Exit.FINE, "", "OK: 2 monitors\n"));
        assertRefused(cli.run("check", "--connect"), Exit.FAILED, "a.yaml:6:1: load-slow on db: ");
        assertRefused(cli.run("eval"), Exit.FAILED, "rnus");
        assertThat(cli.run("eval", "--json").json().findValuesAsText("status"))
                .containsExactlyInAnyOrder("ok", "breach", "error");
    }

    @Test
    void connectingFindsASlipInShowOrInAReport() {
        cli.file("rules/a.yaml", RULES + """
            show: [tennant]
        reports:
          - {name: daily, every: 1d, window: 1d, which: {table: rnus}, who: oncall}
        """);

        assertRefused(cli.run("check", "--connect"), Exit.FAILED, "tennant");
        assertRefused(cli.run("check", "--connect"), Exit.FAILED, "a.yaml:11:1: daily on db: ");
    }

    @Test
    void aSlipInAForEachIsToldOnce() {
        cli.file("rules/a.yaml", """
        monitors:
          - name: slow
            for_each: {rows: [{t: a}, {t: b}, {t: c}]}
            which: {table: runs, time: ts, where: "tenant = ${t}"}
            what: {measure: max(secnds), window: 1h, above: 1}
            who: oncall
        """);

        for (Cli.Ran ran : List.of(cli.run("eval"), cli.run("check", "--connect"), cli.run("backtest"))) {
            assertRefused(ran, Exit.FAILED, "(the same for 2 more instances)");
            assertThat(ran.out() + ran.err()).doesNotContain("t=b", "reading ahead");
        }
        assertThat(cli.run("eval", "--json").json()).hasSize(3);
    }

    @Test
    void aRuleFileStandsForItsMonitorsAndATimeMayCountFromNow() {
        cli.file("rules/b.yaml", RULES.replace("load-", "other-"));

        assertThat(cli.run("eval", "rules/a.yaml", "--at", "-2h"))
                .isEqualTo(cli.run("eval", "load-*", "--at", "2024-03-01 10:00"));
    }

    @Test
    void aTextColumnAsTimeIsExplained() {
        cli.file("rules/a.yaml", RULES.replace("time: ts", "time: tenant"));

        assertRefused(cli.run("eval", "load-late"), Exit.FAILED, "timestamp");
    }

    @Test
    void aRefusedLoginIsOneMessageWithoutTheSecret() {
        String source = "type: postgres, url: \"%s\", user: nobody, password: \"${PASSWORD}\""
                .formatted(TestPostgres.newDatabase().replace("?user=postgres", ""));
        cli.file("belfry.yaml", CONFIG.replace("type: duckdb, init: setup.sql", source));
        assertThat(cli.run("check").exit()).isEqualTo(Exit.FINE);
        assertRefused(cli.run("eval"), Exit.FAILED, "PASSWORD is not set");

        cli.variable("PASSWORD", "hunter2");

        for (Cli.Ran ran : List.of(cli.run("eval"), cli.run("check", "--connect"))) {
            assertRefused(ran, Exit.FAILED, "nobody");
            assertThat(ran.out() + ran.err()).containsOnlyOnce("nobody").doesNotContain("hunter2");
        }
    }

    @Test
    void helpCompletionAndSchemasNeedNoConfiguration() {
        cli.variable("BELFRY_CONFIG", "absent.yaml");

        assertThat(cli.run("--help").out()).contains("eval", "check");
        assertThat(cli.run().exit()).isEqualTo(Exit.BAD_USAGE);
        assertThat(cli.run("eval", "--help").out()).contains("--at", "--config");
        assertThat(cli.run("help", "eval")).isEqualTo(cli.run("eval", "--help"));
        assertRefused(cli.run("check"), Exit.BAD_USAGE, "belfry init");
        assertThat(cli.run("completion").out()).contains("--connect", "complete -F");
        assertThat(cli.run("schema", "rules").json().at("/properties/monitors").isObject())
                .isTrue();
        assertThat(cli.run("schema", "config").json().at("/properties/sources").isObject())
                .isTrue();
    }

    private static void assertRefused(Cli.Ran ran, Exit exit, String words) {
        assertThat(ran.out() + ran.err()).contains(words).doesNotContain("Exception", "\tat ");
        assertThat(ran.exit()).isEqualTo(exit);
    }
}
