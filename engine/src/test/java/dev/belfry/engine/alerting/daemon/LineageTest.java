package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Mute;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.Controls;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.querying.dbt.DbtProject;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.SendResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Folding in the whole engine, with real state, a real outbox and tables that stall. */
class LineageTest {
    private static final int SEEDS = Integer.getInteger("lineage.seeds", 1);
    private static final int TABLES = 7;
    private static final int MINUTES = 70;
    private static final String CONFIG = """
            operators: [ops]
            web: {listen: '127.0.0.1:0'}
            sources:
              db: {type: duckdb, init: setup.sql, lineage: {%s}}
            destinations:
              pager: {type: pagerduty, routing_key: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, url: 'http://127.0.0.1:9', rate_limit: none}
              backup: {type: pagerduty, routing_key: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb, url: 'http://127.0.0.1:9', rate_limit: none}
              chat: {type: slack, webhook_url: 'http://127.0.0.1:9', rate_limit: none}
              ops: {type: log}
            """;
    private static final String MANIFEST = new DbtProject()
            .model("t0", "")
            .model("t1", "", "model.shop.t0")
            .model("t2", "", "model.shop.t1")
            .json();

    @TempDir
    Path home;

    /** A table with a row each minute, but for the minutes after 10:00 that the condition on {@code m} picks. */
    private static String table(int number, String stalled) {
        return "create table t%s as select timestamptz '2026-03-02 10:00:00Z' + to_minutes(m) as ts from range(-10, 200) r(m) where not (%s);"
                .formatted(number, stalled);
    }

    private static String monitor(int table, String more) {
        return "  - {name: m%s, which: {table: t%1$s, time: ts}, what: {freshness: 90s}, %s}\n".formatted(table, more);
    }

    private static TestNode node(Path home, String lineage, String setUp, String monitors) {
        return new TestNode(home, "monitors: []")
                .write("belfry.yaml", CONFIG.formatted(lineage))
                .write("manifest.json", MANIFEST)
                .write("setup.sql", setUp)
                .write("rules/rules.yaml", "defaults: {every: 1m, who: pager}\nmonitors:\n" + monitors)
                .restart();
    }

    private TestNode chain(String ofLeaves, int leafStallsAt) {
        return node(
                home,
                "dbt: manifest.json",
                table(0, "m > 0") + table(1, "m > 0") + table(2, "m > " + leafStallsAt),
                monitor(0, "for: 0s") + monitor(1, ofLeaves) + monitor(2, ofLeaves));
    }

    private static List<String> live(TestNode node, int minutes) {
        int before = node.world().heard.size();
        for (int minute = 0; minute < minutes; minute++) {
            node.world().now = node.world().now.minusSeconds(node.world().now.getEpochSecond() % 60);
            node.minute();
            for (int seconds : new int[] {2, 8, 25, 15}) {
                node.world().now = node.world().now.plusSeconds(seconds);
                node.look();
            }
        }
        return node.world().heard.stream()
                .skip(before)
                .map(heard -> heard.notification().event() + " " + heard.to() + " "
                        + heard.notification().monitor())
                .toList();
    }

    @Test
    void aBadManifestKeepsTheLastGoodGraphAcrossARestartAndTellsTheOperatorsOnce() throws IOException {
        try (TestNode node = chain("who: pager", 0)) {
            node.look();
            node.write("manifest.json", MANIFEST.substring(0, 200));
            assertThat(live(node, 1)).containsExactly("TRIGGER ops belfry:lineage-broken");
            assertThat(node.last().summary()).contains("the last good graph stays", "ends in the middle");
            Files.delete(home.resolve("manifest.json"));
            assertThat(live(node.restart(), 3)).containsExactly("TRIGGER pager m0");
            assertThat(live(node.restart(), 2)).isEmpty();
            Views views = Views.of(node.engine(), Caller.OPERATOR);
            assertThat(views.why(Selector.of("m2"), 9).findings())
                    .anyMatch(line -> line.contains("folded into m0 on main.t0"));
            assertThat(views.why(Selector.of("m0"), 9).findings()).anyMatch(line -> line.contains("2 folded alerts"));

            node.write("manifest.json", MANIFEST.replace("[\"model.shop.t0\"]", "[]"));
            assertThat(live(node, 1))
                    .containsExactlyInAnyOrder("RESOLVE ops belfry:lineage-broken", "TRIGGER pager m1");
        }
    }

    @Test
    void aRootWhosePageDoesNotArriveFoldsNothing() {
        try (TestNode node = chain("who: backup", 0)) {
            node.world().receiver = heard -> heard.to().equals("pager")
                    ? new SendResult.RetryLater("down")
                    : node.world().accept(heard);
            assertThat(live(node, 2)).containsExactly("TRIGGER backup m1");
        }
    }

    @Test
    void aLateTableWhoseUpdateIsRefusedPagesItself() {
        try (TestNode node = chain("who: backup", 15)) {
            assertThat(live(node, 3)).containsExactly("TRIGGER pager m0");
            node.world().receiver = heard -> heard.to().equals("pager")
                    ? new SendResult.Rejected("no")
                    : node.world().accept(heard);
            assertThat(live(node, 15)).contains("TRIGGER backup m2").doesNotContain("TRIGGER backup m1");
        }
    }

    @Test
    void everyAlertThatLastsIsPagedOrNamedInAPageThatArrived() {
        int folded = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            folded += play(seed);
        }
        assertThat(folded).as("minutes that alerts spent folded").isGreaterThan(20 * SEEDS);
    }

    private int play(int seed) {
        Random random = new Random(seed);
        List<String> edges = new ArrayList<>();
        for (int i = 0; i < TABLES * 3 / 2; i++) {
            int one = random.nextInt(TABLES);
            int other = random.nextInt(TABLES);
            boolean backwards = random.nextInt(10) == 0;
            edges.add("('t%s', 't%s')"
                    .formatted(
                            backwards ? Math.max(one, other) : Math.min(one, other),
                            backwards ? Math.min(one, other) : Math.max(one, other)));
        }
        StringBuilder setUp =
                new StringBuilder("create table edges as from (values " + String.join(", ", edges) + ");");
        StringBuilder monitors = new StringBuilder();
        Set<String> forPagers = new HashSet<>();
        for (int i = 0; i < TABLES; i++) {
            setUp.append(table(
                    i,
                    "m between %s and %s or m > %s"
                            .formatted(random.nextInt(12), 15 + random.nextInt(30), 40 + random.nextInt(40))));
            String who =
                    List.of("pager", "pager", "backup", "[pager, chat]", "chat").get(random.nextInt(5));
            String more = List.of(
                            "for: 3m",
                            "every: 3m",
                            "severity: warning",
                            "keep_firing_for: 4m",
                            "depends_on: m0",
                            "group: all",
                            "for: 0s",
                            "for: 0s")
                    .get(i == 0 ? random.nextInt(4) : random.nextInt(8));
            monitors.append(monitor(i, "who: " + who + ", " + more));
            if (!who.equals("chat")) {
                forPagers.add("m" + i);
            }
        }
        Map<String, SendResult> failing = new HashMap<>();
        Map<String, Integer> unknownFor = new HashMap<>();
        int folded = 0;
        try (TestNode node = node(
                home.resolve("seed" + seed), "query: select * from edges", setUp.toString(), monitors.toString())) {
            TestNode.World world = node.world();
            world.receiver = heard -> failing.containsKey(heard.to()) ? failing.get(heard.to()) : world.accept(heard);
            for (int minute = 0; minute < MINUTES; minute++) {
                disturb(node, random, failing);
                live(node, 1);
                Map<String, Integer> before = Map.copyOf(unknownFor);
                unknownFor.clear();
                for (Alert alert : open(node)) {
                    String name = alert.monitor().name();
                    Mute.Kind mute = alert.hold().mute() == null
                            ? null
                            : alert.hold().mute().kind();
                    folded += mute == Mute.Kind.FOLDED ? 1 : 0;
                    boolean chosen = mute == Mute.Kind.SILENCE || mute == Mute.Kind.DEPENDENCY || alert.acknowledged();
                    if (alert.isTrouble() && !chosen && !isKnown(node, alert, forPagers.contains(name))) {
                        // A table that is catching up has an hour, and any other wait is a few minutes.
                        unknownFor.put(name, before.getOrDefault(name, 0) + (mute == Mute.Kind.CATCHING_UP ? 1 : 15));
                        assertThat(unknownFor.get(name))
                                .as("seed %s, minute %s: %s%n%s%n%s", seed, minute, alert, edges, monitors)
                                .isLessThanOrEqualTo(75);
                    }
                }
            }
        }
        return folded;
    }

    private static void disturb(TestNode node, Random random, Map<String, SendResult> failing) {
        String destination = List.of("pager", "backup", "chat").get(random.nextInt(3));
        Selector one = Selector.of("m" + random.nextInt(TABLES));
        Controls controls = node.engine().controls(Caller.OPERATOR);
        switch (random.nextInt(30)) {
            case 0 -> failing.put(destination, new SendResult.Rejected("no"));
            case 1 -> failing.put(destination, new SendResult.RetryLater("down"));
            case 2, 3, 4 -> failing.clear();
            case 5, 6 ->
                controls.silence(
                        one,
                        "on-call",
                        "known",
                        node.world().now,
                        node.world().now.plus(Duration.ofMinutes(1 + random.nextInt(12))));
            case 7 -> node.restart();
            default -> {}
        }
    }

    private static List<Alert> open(TestNode node) {
        return IntStream.range(0, TABLES)
                .boxed()
                .flatMap(i -> node.engine().alertState().alertsOf("m" + i).alerts().stream())
                .toList();
    }

    /** Its own page is in the outbox, or one that has arrived and is not resolved names it. */
    private static boolean isKnown(TestNode node, Alert alert, boolean needsPager) {
        String name = alert.monitor().name();
        if (node.engine().alertState().alertsOf(name).incidents().stream()
                .anyMatch(
                        incident -> !needsPager || !incident.to().destination().equals("chat"))) {
            return true;
        }
        Set<String> stillOpen = node.engine().alertState().alertsByMonitor().committed().values().stream()
                .flatMap(monitorAlerts -> monitorAlerts.incidents().stream())
                .map(incident -> incident.id())
                .collect(Collectors.toSet());
        return node.world().heard.stream()
                .filter(heard -> !needsPager || !heard.to().equals("chat"))
                .map(TestNode.Heard::notification)
                .filter(told ->
                        stillOpen.contains(told.incident()) && !told.at().isBefore(alert.since()))
                .flatMap(told -> told.tables().stream())
                .map(Notification.Table::rows)
                .flatMap(List::stream)
                .anyMatch(row -> row.contains(name));
    }
}
