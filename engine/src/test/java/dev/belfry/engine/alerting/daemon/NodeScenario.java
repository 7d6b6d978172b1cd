package dev.belfry.engine.alerting.daemon;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.notifiers.SendResult;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.time.Durations;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests of one engine with a few monitors, each given as the keys of one line. The clock starts on a Monday at 10:00. */
abstract class NodeScenario {
    static final String DEPTH = "which: {table: queues, by: [name]}, what: {measure: max(depth), above: 10}";
    static final String JOBS = "which: {table: runs, time: ts, by: [job]}";

    final TestNode.World world = new TestNode.World();

    @TempDir
    Path home;

    TestNode node;

    static String rules(String... monitors) {
        return Stream.of(monitors)
                .map(keys -> "  - {" + keys + "}\n")
                .collect(Collectors.joining(
                        "",
                        "defaults: {who: [pager], every: 1m}\nmonitors:" + (monitors.length == 0 ? " []\n" : "\n"),
                        ""));
    }

    TestNode start(String... monitors) {
        node = new TestNode(home, world, "calendars: {weekdays: {days: [mon, tue, wed, thu, fri]}}\n", rules(monitors));
        return node;
    }

    static Selector key(String monitor, String name, String value) {
        return new Selector(monitor, null, Key.of(name, value), Map.of());
    }

    void silence(Selector selector, String length) {
        node.controls().silence(selector, "on-call", "known", world.now, world.now.plus(Durations.parse(length)));
    }

    List<Alert> acknowledge(Selector selector) {
        return node.controls().acknowledge(selector, "on-call");
    }

    /** Until the next call, this destination answers so and the others take everything. */
    void answer(String destination, SendResult result) {
        world.receiver = message -> message.to().equals(destination) ? result : world.accept(message);
    }

    void mendDestinations() {
        world.receiver = world::accept;
    }

    @AfterEach
    void stop() {
        node.close();
    }
}
