package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.interfaces.cli.Cli.Ran;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TuneCommandTest {
    private static final String WAITS = """
            monitors:
              - name: slow
                which: {table: waits, time: ts}
                what:
                  measure: max(seconds)  # of all requests
                  window: 5m
                  above: 100
                every: 5m
                who: [oncall]
            """;
    /** A blip of 900 every two hours, 150 for half an hour at 03:00, and 400 for an hour at 07:00. */
    private static final String NOISY =
            "case when m % 120 = 20 then 900 when m between 180 and 210 then 150 when m between 420 and 480 then 400 else 10 end";

    @TempDir
    Path home;

    @Test
    void withoutMarksItKeepsTheWorstAndWhatItPrintsCanBePasted() {
        Cli cli = cli(NOISY, WAITS);
        Ran ran = cli.run("tune", "slow", "--from", "12h");

        assertThat(ran.out())
                .contains(
                        "With above: 150 and for: 5m, slow would have sent 1 page in place of 8.",
                        "Still fires, 5m later: 2024-03-01 07:",
                        "# of all requests",
                        "rules.yaml:2");
        assertPastingGivesItsFigures(cli);
    }

    @Test
    void itLosesNothingThatWasMarkedReal() {
        Cli cli = cli(
                "case when m = 20 then 900 when m % 120 = 40 then 200 + m / 10 when m between 420 and 480 then 150 else 10 end",
                WAITS);
        mark("2024-03-01T00:25:00Z", Firing.Mark.REAL);

        JsonNode tuning = cli.run("tune", "slow", "--from", "12h", "--json").json();
        assertThat(tuning.path("change").toString()).isEqualTo("{\"above\":\"270\"}");
        assertThat(tuning.at("/after/pages").asInt()).isOne();

        mark("2024-03-01T07:05:00Z", Firing.Mark.REAL);
        assertThat(cli.run("tune", "slow", "--from", "12h").out())
                .contains("No change helps", "all that was marked real");
    }

    @Test
    void amongManyPeaksItFindsTheLimitThatNeedsNoWait() {
        Cli cli = cli("case when m between 600 and 660 then 5000 + m when m % 15 = 5 then 200 + m else 10 end", WAITS);

        assertThat(cli.run("tune", "slow", "--from", "12h").out())
                .contains("With above: 910, slow would have sent 1 page");
    }

    @Test
    void itSaysSoWhenThereIsNothingToTune() {
        assertThat(cli("10", WAITS).run("tune", "slow", "--from", "12h").out()).contains("would have paged nobody");
        assertThat(cli("10", WAITS).run("tune", "slo").err()).contains("unknown monitor", "slow");
        assertThat(cli("10", WAITS.replace("window: 5m", "window: all"))
                        .run("tune", "slow")
                        .err())
                .contains("no past to tune it on");
    }

    @Test
    void aLimitFromDefaultsOrATemplateIsOverridden() {
        String blips = "case when m = 20 then 900 when m % 120 = 40 then 200 else 10 end";
        String head = "defaults: {what: {above: 100}}\n";
        assertPastingGivesItsFigures(cli(blips, head + WAITS.replace("above: 100", "")), head);
        String template = """
                templates:
                  - name: waits
                    params: {limit: 100}
                    which: {table: waits, time: ts}
                    what: {measure: max(seconds), window: 5m, above: "${limit}"}
                """;
        assertPastingGivesItsFigures(
                cli(blips, template + "monitors:\n  - {name: slow, use: waits, every: 5m, who: [oncall]}"), template);
    }

    @Test
    void itLowersTheSensitivityOfAnAnomaly() {
        Cli cli = cli(
                        "10",
                        "monitors:\n  - {name: slow, which: {table: hours, time: ts}, what: {measure: sum(n), per: 1h, anomaly: both, sensitivity: high}, every: 1h, who: [oncall]}")
                .file("setup.sql", """
                        create table hours as select timestamptz '2024-03-01 12:00:00+00' - to_hours(h) as ts,
                        1000 + hash(h) % 100 + case when h = 30 then 3000 when h in (50, 75, 100, 125, 150) then 260 - h else 0 end as n from range(1, 1000) r(h)""");
        mark("2024-02-29T07:00:00Z", Firing.Mark.REAL);

        assertThat(cli.run("tune", "slow", "--from", "7d", "--json").out()).contains("\"sensitivity\": ");
        assertPastingGivesItsFigures(cli, "", "7d");
    }

    @Test
    void itTriesALearnedFreshnessToo() {
        Cli cli = cli(
                        "10",
                        "monitors:\n  - {name: slow, which: {table: loads, time: ts}, what: {freshness: learned, sensitivity: high}, every: 5m, who: [oncall]}")
                .file("setup.sql", """
                        create table loads as select timestamptz '2024-03-01 12:00:00+00' - to_minutes(10 * n) as ts
                        from range(4000) r(n) where n not between 20 and 50 and n not between 80 and 84 and n not between 120 and 123""");

        assertPastingGivesItsFigures(cli, "", "1d");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "what: {measure: max(seconds), window: 10m, above: {warning: 700, critical: 950}}, keep_firing_for: 10m",
                "what: {measure: avg(seconds), window: 15m, above: 750, below: 250}, for: 5m",
                "what: {sql: seconds > 850, window: 10m}",
                "what: {freshness: 8m}"
            })
    void onRandomRowsItsFiguresAreThoseOfABacktestOfWhatItPrints(String rule) {
        int seed = new Random(rule.hashCode()).nextInt(1000);
        String where = rule.contains("freshness") ? ", where: seconds > 400, lag: 2m" : "";
        assertPastingGivesItsFigures(cli(
                "hash(m * 7 + " + seed + ") % 1000",
                "monitors:\n  - {name: slow, which: {table: waits, time: ts" + where + "}, " + rule
                        + ", every: 5m, who: [oncall]}"));
    }

    private void assertPastingGivesItsFigures(Cli cli) {
        assertPastingGivesItsFigures(cli, "");
    }

    private void assertPastingGivesItsFigures(Cli cli, String head) {
        assertPastingGivesItsFigures(cli, head, "12h");
    }

    private void assertPastingGivesItsFigures(Cli cli, String head, String span) {
        Ran ran = cli.run("tune", "slow", "--from", span, "--json");
        assertThat(ran.err()).isEmpty();
        JsonNode tuning = ran.json();
        assertThat(tuning.at("/after/pages").asLong(Long.MAX_VALUE))
                .isLessThan(tuning.at("/before/pages").asLong());
        cli.file(
                "rules/rules.yaml",
                head + "monitors:\n" + tuning.path("rule").asText().indent(2));

        Ran backtest = cli.run("backtest", "--from", span);
        assertThat(backtest.err()).isEmpty();
        assertThat(backtest.out())
                .as(tuning.toString())
                .containsPattern("\n" + tuning.at("/after/pages").asInt() + " pages? from");
    }

    /** @param seconds SQL over m, the minute of the day */
    private Cli cli(String seconds, String rules) {
        return new Cli(home)
                .file(
                        "belfry.yaml",
                        "sources: {db: {type: duckdb, init: setup.sql}}\ndestinations: {oncall: {type: log}}")
                .file(
                        "setup.sql",
                        "create table waits as select timestamptz '2024-03-01 00:00:30+00' + to_minutes(m) as ts, "
                                + seconds + " as seconds from range(-60, 720, 5) r(m)")
                .file("rules/rules.yaml", rules);
    }

    /** As a daemon that has since stopped would have stored it. */
    private void mark(String firedAt, Firing.Mark mark) {
        Instant at = Instant.parse(firedAt);
        Store store = Store.open(new Config.StateFolder(home.resolve("state")), InstantSource.fixed(at));
        try (StateDatabase database = store.database()) {
            database.change(handle -> store.timeline()
                    .add(
                            handle,
                            List.of(
                                    new TimelineEntry(
                                            at, "slow", "db", Key.EMPTY, "a", TimelineEntry.Kind.FIRED, null, "", null),
                                    new TimelineEntry(
                                            at.plusSeconds(300),
                                            "slow",
                                            "db",
                                            Key.EMPTY,
                                            "a",
                                            TimelineEntry.Kind.RESOLVED,
                                            null,
                                            "",
                                            null))));
            store.firings().catchUp();
            store.firings().mark(store.firings().lastBy("a", at).stream().toList(), mark, "on-call", at);
        }
    }
}
