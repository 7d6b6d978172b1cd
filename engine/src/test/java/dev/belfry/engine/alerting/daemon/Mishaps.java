package dev.belfry.engine.alerting.daemon;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.SendResult;
import dev.belfry.rules.destinations.Webhook;
import dev.belfry.rules.model.Key;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Plays seeded mishaps on one engine, a minute at a time, and keeps what was true in each. The monitor {@code child}
 * depends on {@code parent}, which runs less often, and {@code remedied} has an action.
 */
final class Mishaps {
    static final List<String> KEYS = List.of("a", "b", "c");
    static final int MOST_ATTEMPTS = 2;

    private static final String RULES = """
            monitors:
              - {name: parent, which: {table: queues, by: [name]}, what: {measure: max(upstream), above: 10}, who: [backup], every: 5m}
              - name: remedied
                which: {table: queues, by: [name]}
                what: {measure: max(depth), above: 20}
                who: [ops]
                every: 1m
                then: {run: restart, wait: 1m, max: 2}
            """;
    private static final String CHILD = """
              - name: %s
                which: {table: queues, where: depth > -%s, by: [name]}
                what: {measure: max(depth), above: 10}
                who: [%s]
                every: 1m
                depends_on: parent
            """;

    /** The sets hold subjects such as "child a". */
    record Minute(Set<String> breaching, Set<String> silenced, boolean readable, boolean childRemoved) {}

    record Arrival(Instant at, boolean atPresentUrl, Notification notification) {}

    record Acknowledgement(Instant at, String subject) {}

    private enum Receiver {
        WORKS,
        FLAKY,
        DOWN,
        REJECTS
    }

    final NavigableMap<Instant, Minute> minutes = new TreeMap<>();
    final List<Arrival> arrivals = new ArrayList<>();
    final List<Acknowledgement> acknowledgements = new ArrayList<>();
    final List<Notification> actions = new ArrayList<>();
    final TestNode node;

    private final Random random;
    private final Path home;
    private final Set<String> breaching = new TreeSet<>();
    private final Map<String, Instant> silencedUntil = new HashMap<>();
    private final Map<String, Receiver> receivers = new HashMap<>();
    private boolean readable = true;
    private boolean childRemoved;
    private int childNames;
    private int edits;
    private int urls;
    private String pager = "pager";

    Mishaps(Path home, long seed) {
        this.home = home;
        random = new Random(seed);
        var world = new TestNode.World();
        world.receiver = this::receive;
        world.receiverName = destination -> destination.settings().get() instanceof Webhook hook
                ? hook.url().reveal().substring("http://127.0.0.1:9/".length()) + " " + destination.name()
                : destination.name();
        node = new TestNode(home, world, "", rules())
                .withDestination("pager", "{type: webhook, url: 'http://127.0.0.1:9/url0'}");
    }

    static String subject(String monitor, String key) {
        return monitor.replaceFirst("\\d+$", "") + " " + key;
    }

    void play(int count) {
        for (int i = 0; i < count; i++) {
            minute();
            disturb();
        }
    }

    /** Mends everything, and waits out the slowest retry. */
    void calmDown() {
        breaching.clear();
        receivers.clear();
        readable = true;
        node.reload(rules());
        IntStream.range(0, 15).forEach(i -> minute());
    }

    private String rules() {
        return RULES + (childRemoved ? "" : CHILD.formatted("child" + childNames, edits + 1, pager));
    }

    private void disturb() {
        String key = KEYS.get(random.nextInt(KEYS.size()));
        String monitor = random.nextBoolean() ? "child" : "parent";
        switch (random.nextInt(32)) {
            case 0 -> node.restart();
            case 1, 2, 3 -> receivers.put(monitor, Receiver.values()[random.nextInt(4)]);
            case 4 -> readable = false;
            case 5, 6, 7, 8, 9, 10, 11 -> readable = true;
            case 12, 13 -> silence(monitor, key);
            case 14 -> acknowledge(monitor);
            case 15 -> node.reload("monitors: [{nmae: typo}]");
            case 16 -> emptyTheFolder();
            case 17 -> edit(() -> childRemoved = !childRemoved && random.nextBoolean());
            case 18 -> edit(() -> childNames++);
            case 19 -> edit(() -> edits++);
            case 20 -> node.reconfigure("/url" + urls, "/url" + ++urls).restart();
            case 21 -> renameThePager();
            default -> {
                if (!breaching.remove(monitor + " " + key)) {
                    breaching.add(monitor + " " + key);
                }
            }
        }
    }

    private void edit(Runnable change) {
        change.run();
        node.reload(rules());
    }

    private void emptyTheFolder() {
        try {
            Files.deleteIfExists(home.resolve("rules/rules.yaml"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        node.reload();
    }

    private void renameThePager() {
        node.reconfigure(" " + pager + ":", " " + pager + "x:");
        pager += "x";
        node.write("rules/rules.yaml", rules()).restart();
    }

    private void silence(String monitor, String key) {
        Instant now = node.world().now;
        Instant until = now.plusSeconds(60L * (1 + random.nextInt(8)));
        if (!childRemoved) {
            node.controls()
                    .silence(
                            new Selector(monitor + "*", null, Key.of("name", key), Map.of()),
                            "on-call",
                            "known",
                            now,
                            until);
            silencedUntil.merge(monitor + " " + key, until, BinaryOperator.maxBy(Comparator.naturalOrder()));
        }
    }

    private void acknowledge(String monitor) {
        if (!childRemoved) {
            node.controls()
                    .acknowledge(Selector.of(monitor + "*"), "on-call")
                    .forEach(alert -> acknowledgements.add(new Acknowledgement(
                            node.world().now,
                            monitor + " " + alert.key().values().get(0))));
        }
    }

    private void minute() {
        String rows = KEYS.stream()
                .map(key -> key + "," + (breaching.contains("child " + key) ? 50 : 1) + ","
                        + (breaching.contains("parent " + key) ? 50 : 1) + "\n")
                .collect(Collectors.joining());
        node.write("queues.csv", readable ? "name,depth,upstream\n" + rows : "other,columns\n1,2\n");
        Instant next = node.world().now.plusSeconds(60);
        silencedUntil.values().removeIf(until -> !until.isAfter(next));
        minutes.put(
                next, new Minute(Set.copyOf(breaching), Set.copyOf(silencedUntil.keySet()), readable, childRemoved));
        node.minute();
    }

    /** What was queued for a closed incident under a name that is gone goes by that name's last settings. */
    private boolean isPresent(String receiver) {
        return receiver.startsWith("url" + urls + " ") || !receiver.endsWith(" " + pager);
    }

    /** A flaky receiver loses either the message, or only the answer to it. */
    private SendResult receive(TestNode.Heard message) {
        if (message.to().startsWith("restart")) {
            actions.add(message.notification());
            return new SendResult.Delivered(null);
        }
        String whose = message.to().startsWith("url") ? "child" : message.to().equals("backup") ? "parent" : "";
        Receiver receiver = receivers.getOrDefault(whose, Receiver.WORKS);
        boolean works = receiver == Receiver.WORKS || (receiver == Receiver.FLAKY && random.nextBoolean());
        if (works || (receiver == Receiver.FLAKY && random.nextBoolean())) {
            arrivals.add(new Arrival(node.world().now, isPresent(message.to()), message.notification()));
        }
        if (works) {
            return new SendResult.Delivered(null);
        }
        return receiver == Receiver.REJECTS
                ? new SendResult.Rejected("HTTP 403")
                : new SendResult.RetryLater("HTTP 500");
    }
}
