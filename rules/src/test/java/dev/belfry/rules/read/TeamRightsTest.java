package dev.belfry.rules.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.model.Severity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TeamRightsTest {
    private static final String TEAMS = """
            teams:
              ads:
                sources: [db]
                destinations: [hook, "chat:#team-ads*"]
                who: {warning: ["chat:#team-ads"], critical: [hook]}
                min_every: 5m
              hr: {sources: ["prod-*"], destinations: [oncall], actions: [restart]}
            """;
    private static final String ROWS = "which: {table: t}, what: {sql: x}";
    private static final RuleReader READER = new RuleReader(Estate.config(Estate.CONFIG + TEAMS, Map.of()));

    @Test
    void aTeamsMonitorTakesItsOnlySourceAndItsWho() {
        Monitor monitor = read(Map.of("ads/deep/r.yaml", monitor(ROWS)))
                .strict()
                .monitors()
                .get(0);

        assertThat(monitor.source()).isEqualTo("db");
        assertThat(monitor.origin().team()).isEqualTo("ads");
        assertThat(monitor.who().at(Severity.CRITICAL)).hasToString("[hook]");
        assertThat(monitor.who().at(Severity.WARNING)).hasToString("[chat:#team-ads]");
    }

    @Test
    void aGlobOfSourcesStandsForTheTeamsOwn() {
        RuleSet rules = read(Map.of(
                        "hr/r.yaml", monitor("which: {source: '*', table: t}, what: {sql: x}, who: oncall")))
                .strict();

        assertThat(rules.monitors()).extracting(Monitor::source).containsExactly("prod-us", "prod-eu");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            which: {source: prod-us, table: t}, what: {sql: x}     | may not read prod-us; its sources are [db]
            which: {table: t}, what: {measure: count(*), equals: {source: prod-us}} | may not read prod-us
            which: {source: prod-us, tables: ['*.*']}, what: {watch: [schema]} | may not read prod-us
            ROWS, for_each: {source: prod-us, query: select 1 as a}  | may not read prod-us
            ROWS, who: [oncall]                                      | may not send to oncall; its destinations are [hook, chat:#team-ads*]
            ROWS, who: {critical: [hook], info: [oncall]}            | may not send to oncall
            ROWS, who: [chat]                                        | may not send to chat;
            ROWS, who: ['chat:#team-hr']                             | may not send to chat:#team-hr
            ROWS, escalate: {after: 5m, who: [oncall]}               | may not send to oncall
            ROWS, for_each: {rows: [{tenant: a}]}, then: {run: restart} | may not run restart; it has no actions
            ROWS, every: 1m                                          | min_every of the team ads is 5m
            ROWS, cron: '0,1 9 * * *'                                | runs would be 1m apart
            ROWS, cron: '0,58 22,23 * * *'                           | runs would be 2m apart
            which: {table: t, time: at}, what: {sql: x, window: 1m} | write every: 5m or more
            ROWS, every: 1m, who: '${to}', for_each: {query: select 1} | min_every
            """)
    void whatATeamMayNotUseIsRefusedWithItsPlace(String keys, String cause) {
        Loaded loaded = read(Map.of("ads/r.yaml", monitor(keys.replace("ROWS", ROWS))));

        assertThat(loaded.errors())
                .singleElement()
                .asString()
                .startsWith("ads/r.yaml:2:")
                .contains(cause);
        assertThat(loaded.rules()).isEqualTo(RuleSet.EMPTY);
    }

    @Test
    void theRowsOfAForEachAreHeldToTheRightsOneByOne() {
        String keys =
                "which: {source: '${s}', table: t}, what: {sql: x}, who: '${to}', every: '${every}', for_each: {source: db, query: select 1}";
        Family family =
                read(Map.of("ads/r.yaml", monitor(keys))).strict().families().get(0);

        Family.Instances made = family.expander()
                .expand(List.of(
                        row("good", "db", "hook", "5m"),
                        row("source", "prod-us", "hook", "5m"),
                        row("pager", "db", "oncall", "5m"),
                        row("pace", "db", "hook", "1s")));

        assertThat(made.monitors())
                .singleElement()
                .extracting(monitor -> monitor.id().instance())
                .hasToString("id=good");
        assertThat(made.badRows())
                .extracting(Family.BadRow::cause)
                .satisfiesExactly(
                        cause -> assertThat(cause).contains("may not read prod-us"),
                        cause -> assertThat(cause).contains("may not send to oncall"),
                        cause -> assertThat(cause).contains("min_every"));
    }

    @Test
    void anOperatorsTemplateGivesNoRightsAndATeamsIsItsOwn() {
        String template = "templates: [{name: t, which: {source: %s, table: t}, what: {sql: x}, who: %s}]\n";
        String operators = template.formatted("db", "oncall");
        String user = monitor("use: t");

        assertThat(read(Map.of("t.yaml", operators, "ads/r.yaml", user)).errors())
                .singleElement()
                .asString()
                .contains("may not send to oncall");
        assertThat(read(Map.of("ads/t.yaml", operators, "r.yaml", user)).errors())
                .singleElement()
                .asString()
                .contains("unknown template");
        assertThat(read(Map.of(
                                "t.yaml",
                                operators,
                                "hr/t.yaml",
                                operators,
                                "ads/r.yaml",
                                template.formatted("db", "hook") + user))
                        .errors())
                .isEmpty();
    }

    @Test
    void aReportKeepsToTheRightsToo() {
        String slo =
                "monitors: [{name: theirs, which: {source: prod-us, table: t, time: at}, what: {slo: {freshness: 5m, objective: 99%}}, who: oncall}]";
        Map<String, String> causes = Map.of(
                "which: {source: prod-us, table: t, time: at}, who: hook, every: 1d", "may not read prod-us",
                "cost: {source: prod-us}, who: hook, every: 1d", "may not read prod-us",
                "which: {table: t, time: at}, who: oncall, every: 1d", "may not send to oncall",
                "which: {table: t, time: at}, who: hook, every: 1m", "min_every",
                "slo: theirs, who: hook, every: 1d", "not this team's monitor");

        causes.forEach((keys, cause) -> assertThat(
                        read(Map.of("hr/r.yaml", slo, "ads/r.yaml", "reports: [{name: r, window: 1d, " + keys + "}]"))
                                .errors())
                .singleElement()
                .asString()
                .contains(cause));
    }

    @Test
    void aTeamThatTakesAnothersNameBlocksNoneOfItsChanges() {
        String theirs = monitor("which: {source: prod-us, table: t}, what: {sql: x}, who: oncall");
        String edited = theirs.replace("table: t", "table: u");

        Loaded loaded = READER.read(
                RuleFiles.of(Map.of("ads/r.yaml", monitor(ROWS), "hr/r.yaml", edited)), Map.of("hr/r.yaml", theirs));

        assertThat(loaded.accepted()).isEqualTo(Map.of("hr/r.yaml", edited));
        assertThat(loaded.errors()).extracting(Problem::file).containsExactly("ads/r.yaml");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            teams: {a: {sources: [dbb], destinations: [hook]}}                        | unknown source "dbb"
            teams: {a: {sources: [db], destinations: [hook], who: [oncall]}}          | may not send to oncall
            teams: {a: {sources: [db]}}                                               | "destinations" is missing
            teams: {a: &a {sources: [db], destinations: [hook], token: same}, b: *a}  | the token of b must differ from that of a
            rule_tables: {t: {source: db, team: ads, query: select 1}}                | unknown team
            rule_tables: {t: {source: admin, query: select 1}}                        | is writable
            web: {admins: [a], login: {issuer: "http://127.0.0.1", client_id: c}}     | login needs url
            web: {url: "http://127.0.0.1", login: {issuer: "http://127.0.0.1", client_id: c}} | would see nothing
            """)
    void mistakesInTheConfigurationAreNamed(String yaml, String cause) {
        assertThatThrownBy(() -> Estate.config(Estate.CONFIG + yaml, Map.of())).hasMessageContaining(cause);
    }

    private static Map<String, String> row(String id, String source, String to, String every) {
        Map<String, String> row = new LinkedHashMap<>(Map.of("id", id));
        row.putAll(Map.of("s", source, "to", to, "every", every));
        return row;
    }

    private static String monitor(String keys) {
        return "monitors:\n  - {name: m, " + keys + "}\n";
    }

    private static Loaded read(Map<String, String> files) {
        return READER.read(RuleFiles.of(files), Map.of());
    }
}
