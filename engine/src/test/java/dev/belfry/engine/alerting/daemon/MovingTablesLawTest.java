package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.replay.Backtest;
import dev.belfry.engine.alerting.replay.Outcome;
import dev.belfry.engine.querying.source.TestPostgres;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.support.TestRules;
import dev.belfry.notifiers.Notification;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.read.config.ConfigReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a backtest later lists as an incident, the daemon has paged, once, and it has paged nothing else. The writers
 * commit late, update in place with a clock that is ahead, write a bad row and hold locks, while the daemon restarts.
 */
class MovingTablesLawTest {
    private static final Instant START = Instant.parse("2026-03-02T10:00:00Z");
    private static final Duration STEP = Duration.ofMinutes(5);
    private static final int BUSY_STEPS = 48;
    private static final String RULES = """
            defaults: {who: [pager], every: 5m, group: none, which: {table: runs, time: ts, by: [job]}}
            monitors:
              - {name: sql, what: {sql: status = 'failed', window: 5m}}
              - {name: long, what: {sql: status = 'failed', window: 90m}}
              - {name: cast, what: {sql: cast(code as integer) >= 500, window: 10m}}
              - {name: java, what: {java: 'Integer.parseInt(row.text("code")) >= 500', window: 5m}}
              - {name: latest, what: {sql: status = 'failed', window: 5m, latest: true}}
              - {name: max, what: {measure: max(seconds), window: 5m, above: 600}}
              - {name: burst, what: {measure: count(*), window: 15m, above: 2}}
              - {name: whole, what: {measure: count(distinct seconds), window: 10m, above: 0}, which: {where: seconds > 600}}
              - {name: alive, what: {freshness: 10m}, which: {table: queues}}
            """;

    private record Run(Instant time, Instant committed, String job, String status, String code, int seconds) {
        String csv() {
            return String.join(",", time.toString(), job, status, code, String.valueOf(seconds));
        }

        String sql() {
            return "insert into runs values ('" + csv().replace(",", "','") + "');";
        }
    }

    /** The two tables as they are at one moment. */
    private interface Tables {
        void show(List<Run> committed, Instant heartbeat);

        default AutoCloseable lock() throws SQLException {
            return () -> {};
        }
    }

    @TempDir
    Path home;

    private final TestNode.World world = new TestNode.World();

    @ParameterizedTest
    @ValueSource(longs = 1)
    void onDuckDb(long seed) throws Exception {
        try (TestNode node = new TestNode(home, world, "", "monitors: []")) {
            holds(
                    new Random(seed),
                    node,
                    (committed, heartbeat) -> node.write(
                                    "runs.csv",
                                    committed.stream()
                                            .map(Run::csv)
                                            .collect(Collectors.joining("\n", "ts,job,status,code,seconds\n", "\n")))
                            .write("queues.csv", "ts,job\n" + heartbeat + ",pulse\n"));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {3, 4})
    void onPostgres(long seed) throws Exception {
        String url = TestPostgres.newDatabase();
        TestPostgres.execute(url, """
                create table runs(ts timestamptz, job text, status text, code text, seconds integer);
                create table queues as select now() as ts, 'pulse' as job""");
        try (TestNode node = new TestNode(home, world, "", "monitors: []")) {
            node.reconfigure(
                    "{type: duckdb, tables: {queues: queues.csv, tenants: tenants.csv, runs: runs.csv}}",
                    "{type: postgres, url: '" + url + "'}");
            Set<Run> written = new HashSet<>();
            holds(new Random(seed), node, new Tables() {
                @Override
                public void show(List<Run> committed, Instant heartbeat) {
                    String inserts = committed.stream()
                            .filter(written::add)
                            .map(Run::sql)
                            .collect(Collectors.joining());
                    TestPostgres.execute(url, inserts + "update queues set ts = '" + heartbeat + "'");
                }

                @Override
                public AutoCloseable lock() throws SQLException {
                    Connection holder = new org.postgresql.Driver().connect(url, new Properties());
                    holder.setAutoCommit(false);
                    holder.createStatement().execute("lock table runs");
                    return holder;
                }
            });
        }
    }

    private void holds(Random random, TestNode node, Tables tables) throws Exception {
        List<Run> runs = runs(random);
        Runnable write = () -> tables.show(
                runs.stream().filter(run -> !run.committed().isAfter(world.now)).toList(),
                world.now.plusSeconds(random.nextInt(240)));
        write.run();
        node.restart().reload(RULES).look();
        int lockedAt = 1 + random.nextInt(BUSY_STEPS);
        // After the busy hours only the first run of each hour is made, until the last row is over a day old.
        for (int step = 1; step <= BUSY_STEPS + 27; step++) {
            boolean restarts = step > 1 && random.nextInt(10) == 0;
            int steps = step > BUSY_STEPS ? 12 : restarts ? 1 + random.nextInt(8) : 1;
            world.now = world.now.plus(STEP.multipliedBy(steps));
            write.run();
            if (restarts) {
                node.restart();
            }
            try (AutoCloseable unused = step == lockedAt ? tables.lock() : () -> {}) {
                node.at(world.now.toString());
            }
        }

        Config config = ConfigReader.read(home.resolve("belfry.yaml"), name -> null);
        List<Monitor> monitors = TestRules.of(config, RULES).monitors().stream()
                .filter(monitor -> !monitor.name().equals("alive"))
                .toList();
        try (Sources sources = new Sources(config)) {
            Outcome later = new Backtest(config, sources, new JavaPredicates(home))
                    .run(monitors, List.of(), START, world.now, at -> {});
            List<Notification> pages = world.heard.stream()
                    .map(TestNode.Heard::notification)
                    .filter(notification -> notification.event() == Notification.Event.TRIGGER)
                    .toList();
            assertThat(pages.stream()
                            .filter(page -> !Fault.isFault(page.monitor()))
                            .map(page -> page.monitor() + " job="
                                    + page.items().get(0).key().get("job")))
                    .hasSizeGreaterThan(100)
                    .containsExactlyInAnyOrderElementsOf(later.incidents().stream()
                            .map(incident -> incident.monitor() + " " + incident.key())
                            .toList());
            assertThat(pages)
                    .filteredOn(page -> Fault.isFault(page.monitor()))
                    .singleElement()
                    .satisfies(page -> assertThat(page.toString()).contains("cannot judge the row of 2026-03-02 11:"));
        }
    }

    /** Each job runs once, in one to three rows that commit on their own. */
    private static List<Run> runs(Random random) {
        List<Run> runs = new ArrayList<>();
        runs.add(new Run(Instant.parse("2020-01-01T00:00:00Z"), Instant.EPOCH, "old", "ok", "n/a", 1));
        Instant odd = START.plusSeconds(3_600 + random.nextInt(3_000)).plusMillis(1);
        runs.add(new Run(odd, odd, "odd", "ok", "timeout", 1));
        for (int job = 0; job < 45; job++) {
            Instant began = START.plusSeconds(300 + random.nextInt((BUSY_STEPS - 2) * 300));
            boolean failed = random.nextBoolean();
            int longest = List.of(1, 60, 300, 3_600, 86_000).get(random.nextInt(5));
            for (int row = failed ? 1 : 1 + 2 * random.nextInt(2); row > 0; row--) {
                Instant time = began.plusSeconds(random.nextInt(200));
                runs.add(new Run(
                        time,
                        time.plusSeconds(random.nextInt(longest)),
                        "j" + job,
                        failed ? "failed" : "ok",
                        failed ? "503" : "200",
                        failed ? 900 : 5));
            }
        }
        return runs;
    }
}
