package dev.belfry.engine.alerting.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.schedule.Slot;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.policy.ReadAhead;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.source.TestPostgres;
import dev.belfry.engine.querying.source.TestTrino;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.support.TestRules;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.config.ConfigReader;
import dev.belfry.rules.time.Schedule;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** A backtest gives what a statement at each instant gives, and what the daemon gives when it is stepped through them. */
class BacktestLawTest {
    /** The clocks of Paris go back at 01:00 on this day, in the middle of the replay. */
    private static final Instant FROM = Instant.parse("2024-10-26T18:00:00Z");

    private static final Instant TO = FROM.plus(Duration.ofHours(14));

    private static final List<String> CRITERIA = List.of(
            "freshness: 40m",
            "freshness: {warning: 25m, critical: 97m}",
            "measure: count(*), window: 1h, below: 3",
            "measure: avg(n), window: 45m, above: {warning: 5, critical: 7}",
            "measure: sum(n) - min(n), window: 3h, above: 50",
            "measure: max(n), window: 10m, above: 6",
            "measure: count(distinct n), window: 1h, above: 3",
            "measure: sum(n), window: all, above: 500",
            "sql: n > 7, window: 1h",
            "sql: n > 5, window: 5m",
            "sql: n > 5, window: 30m, latest: true",
            "java: 'row.number(\"n\") > 7', window: 50m",
            "deadline: '03:00'",
            "slo: {freshness: 30m, objective: 95%}",
            "measure: count(*), per: 1h, baseline: 12h, alert_on: [missing, low]");

    private Path home = Path.of("");

    @BeforeTry
    void makeFolder() throws IOException {
        home = Files.createTempDirectory("backtest");
    }

    @AfterTry
    void deleteFolder() throws IOException {
        try (Stream<Path> all = Files.walk(home)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    @Property(tries = 2, seed = "18", shrinking = ShrinkingMode.OFF)
    void onDuckDb(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        write("setup.sql", table(random));
        holds("{type: duckdb, init: setup.sql}", random);
    }

    @Property(tries = 2, seed = "16", shrinking = ShrinkingMode.OFF)
    void onPostgres(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        String url = TestPostgres.newDatabase();
        TestPostgres.execute(url, table(random));
        holds("{type: postgres, url: '" + url + "'}", random);
    }

    @Property(tries = 1, seed = "15", shrinking = ShrinkingMode.OFF)
    void onTrino(@ForAll long seed) throws IOException {
        assumeTrue(TestTrino.isRunning());
        Random random = new Random(seed);
        String url = TestTrino.url(TestTrino.config("db", "memory", TestTrino.respelled(table(random))));
        holds("{type: trino, url: '" + url + "'}", random);
    }

    @Property(tries = 2, seed = "17", shrinking = ShrinkingMode.OFF)
    void forSiblingsThatAreReadTogether(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        String url = TestPostgres.newDatabase();
        TestPostgres.execute(url, table(random));
        holds(
                "{type: postgres, url: '" + url + "'}",
                IntStream.range(0, CRITERIA.size()).mapToObj(i -> siblings(i, random)));
    }

    private void holds(String source, Random random) throws IOException {
        holds(source, IntStream.range(0, CRITERIA.size()).mapToObj(i -> monitor(i, random)));
    }

    private void holds(String source, Stream<String> typed) throws IOException {
        Config config = ConfigReader.read(
                write(
                        "belfry.yaml",
                        "operators: [a]\nsources: {db: " + source
                                + "}\ndestinations: {a: {type: log}, b: {type: log}}"),
                name -> null);
        List<String> lines = typed.flatMap(String::lines).toList();
        List<Monitor> all =
                TestRules.of(config, "monitors:\n" + String.join("\n", lines)).monitors();
        // The table already has its future rows, of which the daemon would see the next five minutes for these.
        String rules = lines.stream()
                .filter(line -> !line.matches(".*(freshness|latest|deadline).*"))
                .collect(Collectors.joining("\n", "monitors:\n", ""));
        List<Monitor> monitors = TestRules.of(config, rules).monitors();
        List<TimelineEntry> timeline = daemon(config, rules, monitors);
        JavaPredicates java = new JavaPredicates(home);
        try (Sources sources = new Sources(config)) {
            Outcome outcome = new Backtest(config, sources, java).run(monitors, List.of(), FROM, TO, at -> {});

            assertThat(outcome.errors()).isEmpty();
            assertThat(outcome.incidents().stream().map(each -> each.monitor() + each.key() + each.opened()))
                    .as(rules)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(spelled(timeline, TimelineEntry.Kind.FIRED));
            assertThat(outcome.incidents().stream()
                            .filter(each -> each.closed() != null)
                            .map(each -> each.monitor() + each.key() + each.closed()))
                    .as(rules)
                    .containsExactlyInAnyOrderElementsOf(spelled(timeline, TimelineEntry.Kind.RESOLVED));
            assertThat(outcome.pages())
                    .as(rules)
                    .isEqualTo(timeline.stream()
                            .filter(entry -> entry.kind() == TimelineEntry.Kind.TOLD
                                    && entry.text().startsWith("trigger"))
                            .map(entry -> List.of(entry.at(), entry.incident(), entry.text()))
                            .distinct()
                            .count());
            // With so many monitors to share the memory, each read lasts only a few runs.
            Readers ahead = Readers.replaying(java, new ReadAhead(TO, 20_000));
            Set<String> readAhead = verdicts(config, sources, ahead, all);
            Set<String> plain = verdicts(config, sources, Readers.of(java), all);
            assertThat(readAhead.stream().filter(verdict -> !plain.contains(verdict)))
                    .isEmpty();
            assertThat(readAhead).hasSameSizeAs(plain);
        }
    }

    private static List<TimelineEntry> daemon(Config config, String rules, List<Monitor> monitors) {
        AtomicReference<Instant> now = new AtomicReference<>(FROM);
        try (Engine engine = new Engine(
                config,
                now::get,
                destination -> (notification, address, receipt) -> {
                    throw new AssertionError("nothing is delivered");
                },
                Engine.Workers.INLINE)) {

            engine.load(RuleFiles.of(Map.of("rules.yaml", rules)));
            for (Instant at = FROM; !at.isAfter(TO); at = at.plusSeconds(60)) {
                now.set(at);
                for (Schedule schedule :
                        monitors.stream().map(Monitor::schedule).distinct().toList()) {
                    if (schedule.latest(at).equals(at)) {
                        engine.run(new Slot("db", schedule), at);
                    }
                }
                engine.tick();
            }
            return monitors.stream()
                    .flatMap(monitor ->
                            engine.store().timeline().ofMonitor(monitor.name(), entry -> true, 100_000).stream())
                    .toList();
        }
    }

    private static Set<String> verdicts(Config config, Sources sources, Readers readers, List<Monitor> monitors) {
        Evaluator evaluator = new Evaluator(new Readings(sources, readers, Statement.Runner.REAL));
        Set<String> verdicts = new TreeSet<>();
        Replay.Judge judge = (due, at, memory) -> {
            List<Evaluation> evaluations = evaluator.evaluate(due, at, memory);
            evaluations.forEach(evaluation -> verdicts.addAll(spelled(evaluation)));
            return evaluations;
        };
        new Replay(config, monitors, FROM, judge, (at, effects) -> {}).advanceTo(TO);
        return verdicts;
    }

    private static List<String> spelled(List<TimelineEntry> timeline, TimelineEntry.Kind kind) {
        return timeline.stream()
                .filter(entry -> entry.kind() == kind)
                .map(entry -> entry.monitor() + entry.key() + entry.at())
                .toList();
    }

    private static List<String> spelled(Evaluation evaluation) {
        assertThat(evaluation).isInstanceOf(Evaluation.Judged.class);
        return ((Evaluation.Judged) evaluation)
                .verdicts().stream()
                        .map(verdict -> String.join(
                                " ",
                                evaluation.monitor().name(),
                                evaluation.at().toString(),
                                verdict.key().toString(),
                                verdict.status().name(),
                                verdict.value() == null
                                        ? "-"
                                        : verdict.value()
                                                .setScale(6, RoundingMode.HALF_UP)
                                                .toString(),
                                String.valueOf(verdict.evidence().get().newest())))
                        .toList();
    }

    /** Their limits differ too, and one has no row at all. */
    private static String siblings(int number, Random random) {
        String common = monitor(number, random).replace(", where: n <> 3", "");
        String column = pick(random, "k = '%1$s'", "k = '%1$s' and n <> 3", "n = %2$s", "n = %2$s and k = '%1$s'");
        List<String> keys = List.of("a", "b", "old", "never");
        return IntStream.range(0, keys.size())
                .mapToObj(i -> common.replace("name: m", "name: " + keys.get(i))
                        .replace("freshness: 40m", "freshness: " + (40 + 70 * i) + "m")
                        .replace("above: 6", "above: " + (6 + i))
                        .replace("table: t,", "table: t, where: " + column.formatted(keys.get(i), 7 + i) + ","))
                .collect(Collectors.joining());
    }

    private static String monitor(int number, Random random) {
        return "  - {name: m%s, who: [a], what: {%s}, which: {table: t, %s%s%s%s}, %s%s}\n"
                .formatted(
                        number,
                        CRITERIA.get(number),
                        pick(
                                random,
                                "time: ts",
                                "time: ts",
                                "time: wall",
                                "time: wall, zone: Europe/Paris",
                                "time: wall, zone: Asia/Kolkata",
                                number == CRITERIA.size() - 1
                                        ? "time: ts"
                                        : "time: cast(wall as date), zone: Asia/Kolkata"),
                        pick(
                                random,
                                "",
                                ", by: [k]",
                                ", by: [k], forget_after: 2h",
                                ", by: [k], expect: [a, old, never]"),
                        pick(random, "", "", ", lag: 7m", ", lag: 30m"),
                        pick(random, "", ", where: n <> 3"),
                        pick(random, "every: 15m", "every: 20m", "every: 2h", "cron: '7,40 * * * *'"),
                        pick(
                                random,
                                "",
                                ", for: 20m",
                                ", keep_firing_for: 30m",
                                ", escalate: {after: 11m, who: [b]}",
                                ", repeat: 50m"));
    }

    /** Rows lie on, just before and just after the edges of windows, and some keys fall silent. */
    private static String table(Random random) {
        StringJoiner rows = new StringJoiner(", ");
        rows.add(row(FROM.minus(Duration.ofDays(30)), "'old'", "9"));
        for (int i = 0; i < 300; i++) {
            int slot = random.nextInt(30 * 12);
            Instant time = TO.minusSeconds(slot * 300L)
                    .plus(List.of(0L, 0L, 1L, -1L, 77_000_000L).get(random.nextInt(5)), ChronoUnit.MICROS);
            String key = slot % 100 < 40 ? pick(random, "'a'", "'b'") : pick(random, "'a'", "'c'", "null");
            rows.add(row(time, key, random.nextInt(12) == 0 ? "null" : String.valueOf(random.nextInt(10))));
        }
        return "create table t(ts timestamptz, wall timestamp, k text, n integer); insert into t values " + rows;
    }

    private static String row(Instant time, String key, String n) {
        return "('%s', '%s', %s, %s)".formatted(time, time.toString().replace("Z", ""), key, n);
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(home.resolve(name), text);
    }
}
