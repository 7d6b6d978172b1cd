package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.querying.source.TestPostgres;
import dev.belfry.engine.querying.source.TestReplica;
import dev.belfry.engine.querying.source.catalog.SimulatedSnowflake;
import dev.belfry.notifiers.Notification;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A view has no change token, so the monitors of a view show what those of its table must page. */
class UnchangedTablesTest {
    private static final List<String> CRITERIA = List.of(
            "freshness: 2h",
            "measure: count(*), window: 3h, below: 2",
            "measure: avg(n), window: 90m, above: 60",
            "measure: sum(n), window: all, above: 900",
            "measure: count(distinct n), window: 2h, above: 3",
            "sql: n > 85, window: 1h",
            "sql: n > 50, window: 6h, latest: true",
            "measure: count(*), per: 1h, baseline: 6h");

    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(longs = 17)
    void skippingThemNeverChangesAPage(long seed) throws Exception {
        try (TestReplica servers = new TestReplica(home.resolve("postgres"))) {
            servers.execute("create table t (ts timestamptz, k text, n int); create view v as table t");
            String rules = "monitors:\n" + monitors("table", "db", "t", CRITERIA)
                    + monitors("replica", "copy", "t", CRITERIA) + monitors("view", "db", "v", CRITERIA);
            String sources = "{db: {type: postgres, url: '%s'}, copy: {type: postgres, url: '%s'}}"
                    .formatted(servers.primary(), servers.replica());
            try (TestNode node = start(sources, rules)) {
                Random random = new Random(seed);
                List<String> changes = new ArrayList<>();
                int skipped = 0;
                for (int step = 0; step < 100; step++) {
                    change(random, servers, node, changes);
                    quarterHour(node);
                    skipped += why(node, "table0").contains("unchanged") ? 1 : 0;
                    assertThat(why(node, "replica0") + why(node, "view0")).doesNotContain("unchanged");
                }
                assertThat(pages(node, "view")).hasSizeGreaterThan(20);
                assertThat(pages(node, "table")).as(changes.toString()).isEqualTo(pages(node, "view"));
                assertThat(pages(node, "replica")).isEqualTo(pages(node, "view"));
                assertThat(skipped).isGreaterThan(25);
            }
        }
    }

    @Test
    void aUsersFunctionMayReadAnotherTableSoNoTokenIsTrusted() {
        String url = TestPostgres.newDatabase();
        TestPostgres.executeAndReport(url, """
                create table t as select timestamptz '2026-03-02 09:00Z' ts, 'a' k; create table banned (name text);
                create function is_banned(text) returns boolean return exists (select from banned where name = $1)""");
        String rules = "monitors:\n" + monitors("m", "db", "t", List.of("sql: is_banned(k), window: 1d"));
        try (TestNode node = start("{db: {type: postgres, url: '%s'}}".formatted(url), rules)) {
            IntStream.range(0, 3).forEach(run -> quarterHour(node));
            TestPostgres.execute(url, "insert into banned values ('a')");
            quarterHour(node);

            assertThat(pages(node, "m")).singleElement().asString().contains("TRIGGER");
        }
    }

    @Test
    void tablesThatLoadNightlyWakeSnowflakeAtMostTwelveTimesADay() throws Exception {
        List<String> criteria = List.of(
                "freshness: 26h",
                "measure: count(*), window: 2d, below: 10",
                "measure: max(n), window: 1d, above: 1000",
                "sql: n < 0, window: 6h",
                "measure: count(*), per: 1d, baseline: 7d");
        List<String> watching = new ArrayList<>();
        for (String table : List.of("T", "V")) {
            try (SimulatedSnowflake account = new SimulatedSnowflake()) {
                account.execute("""
                        CREATE TABLE T AS SELECT ts, 'a' AS k, 1 AS n
                        FROM range(TIMESTAMPTZ '2026-02-15 00:00:00Z', TIMESTAMPTZ '2026-03-02 02:00:00Z', INTERVAL 20 MINUTE) r(ts);
                        CREATE VIEW V AS FROM T""");
                String source =
                        "{db: {type: snowflake, account: a, user: U, token: token, warehouse: W, database: OPS, url: '%s', properties: {ssl: 'off'}}}";
                try (TestNode node = start(
                        source.formatted(account.url()), "monitors:\n" + monitors("m", "db", table, criteria), table)) {
                    List<Integer> wakeUps = twoDays(node, account);

                    assertThat(wakeUps).allMatch(day -> table.equals("V") ? day == 96 : day <= 12);
                    watching.add(String.join("\n", pages(node, "m")));
                }
            }
        }
        assertThat(watching.get(0)).isEqualTo(watching.get(1)).contains("TRIGGER", "RESOLVE");
    }

    /** The first night's load has a bad row, and the second night's does not come. */
    private static List<Integer> twoDays(TestNode node, SimulatedSnowflake account) throws Exception {
        List<Integer> wakeUps = new ArrayList<>();
        account.takeWarehouseStatements();
        for (int day = 0; day < 2; day++) {
            int woken = 0;
            for (int run = 0; run < 96; run++) {
                Instant now = node.world().now;
                if (day == 0
                        && now.atOffset(ZoneOffset.UTC).toLocalTime().toString().equals("02:00")) {
                    account.execute(
                            "INSERT INTO T SELECT TIMESTAMPTZ '%s' - to_minutes(20 * i), 'a', i - 1 FROM range(72) r(i)"
                                    .formatted(now));
                }
                quarterHour(node);
                woken += account.takeWarehouseStatements().isEmpty() ? 0 : 1;
            }
            wakeUps.add(woken);
        }
        return wakeUps;
    }

    private static void change(Random random, TestReplica servers, TestNode node, List<String> changes)
            throws Exception {
        Instant time = node.world()
                .now
                .plusSeconds(random.nextInt(4) == 0 ? random.nextInt(7_200) - 3_000 : random.nextInt(900));
        String insert = "insert into t values ('%s', '%s', %s)"
                .formatted(time, random.nextBoolean() ? "a" : "b", random.nextInt(100));
        // Every eighth step takes the next of the rare changes, so that each seed has them all.
        String change = switch (changes.size() % 8 == 7 ? 7 + changes.size() / 8 % 6 : random.nextInt(48)) {
            case 0, 1, 2, 3, 4, 5, 6 -> insert + ";" + insert.replaceFirst("\\d+\\)$", "7)");
            case 7 -> "begin; " + insert + "; rollback";
            case 8 -> "update t set n = 99 - n";
            case 9 -> "truncate t; " + insert;
            case 10 -> "select pg_stat_reset(); " + insert;
            case 11 -> "restart the daemon";
            case 12 -> "restart the database";
            default -> "";
        };
        changes.add(node.world().now + " " + change);
        if (change.equals("restart the daemon")) {
            node.restart();
        } else if (change.equals("restart the database")) {
            servers.restartPrimary();
        } else if (!change.isEmpty()) {
            servers.execute(change);
        }
    }

    private TestNode start(String sources, String rules) {
        return start(sources, rules, "node");
    }

    private TestNode start(String sources, String rules, String folder) {
        TestNode node = new TestNode(home.resolve(folder), new TestNode.World(), "", "monitors: []");
        node.write(
                        "belfry.yaml",
                        "operators: [ops]\nsources: " + sources
                                + "\ndestinations: {pager: {type: log}, ops: {type: log}}")
                .write("rules/rules.yaml", rules)
                .restart()
                .look();
        return node;
    }

    private static String monitors(String prefix, String source, String table, List<String> criteria) {
        return Stream.iterate(0, i -> i + 1)
                .limit(criteria.size())
                .map(i ->
                        "  - {name: %s%s, which: {source: %s, table: %s, time: ts, by: [k]}, what: {%s}, who: [pager], every: 15m}\n"
                                .formatted(prefix, i, source, table, criteria.get(i)))
                .collect(Collectors.joining());
    }

    private static void quarterHour(TestNode node) {
        node.world().now = node.world().now.plus(Duration.ofMinutes(14));
        node.minute();
    }

    private static String why(TestNode node, String monitor) {
        return Views.of(node.engine(), Caller.OPERATOR)
                .why(Selector.of(monitor), 1)
                .findings()
                .toString();
    }

    /** An update pages nobody, and can come sooner with a token, which shows at once that a silent key's old rows are gone. */
    private static List<String> pages(TestNode node, String prefix) {
        return node.world().heard.stream()
                .map(TestNode.Heard::notification)
                .filter(page -> page.monitor().startsWith(prefix) && page.event() != Notification.Event.UPDATE)
                .map(page -> page.at() + " " + page.monitor().substring(prefix.length()) + " " + page.event() + " "
                        + page.items().stream().map(Notification.Item::key).toList())
                .sorted()
                .toList();
    }
}
