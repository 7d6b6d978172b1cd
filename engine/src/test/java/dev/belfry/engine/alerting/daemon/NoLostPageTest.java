package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.SendResult;
import dev.belfry.rules.model.Key;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random breaches, errors, silences, reloads, restarts and receiver faults, against a model of what people are owed. */
class NoLostPageTest {
    private static final List<String> KEYS = List.of("a", "b", "c");
    private static final int MINUTES = 120;
    private static final int MOST_ATTEMPTS = 2;
    private static final String REMEDIED = """
            monitors:
              - name: remedied
                which: {table: queues, by: [name]}
                what: {measure: max(depth), above: 10}
                who: [backup]
                every: 1m
                then: {run: restart, wait: 1m, max: 2}
            """;

    /** One stretch in which a key of the monitor {@code deep} was known to breach. */
    private static final class Episode {
        final String key;
        final Instant since;
        boolean owed;
        Instant until;

        Episode(String key, Instant since) {
            this.key = key;
            this.since = since;
        }
    }

    @TempDir
    Path home;

    private final Map<String, Boolean> breaching = new TreeMap<>();
    private final Map<String, Instant> silencedUntil = new HashMap<>();
    private final Map<String, Episode> open = new HashMap<>();
    private final List<Episode> episodes = new ArrayList<>();
    private final List<Notification> actions = new ArrayList<>();
    private boolean removed;
    private boolean unreadable;
    private double faultRate;
    private Random random;
    private TestNode node;

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void everyIncidentIsDeliveredAndResolvedInOrder(long seed) {
        random = new Random(seed);
        KEYS.forEach(key -> breaching.put(key, false));
        node = new TestNode(home, TestNode.DEEP)
                .write("rules/remedied.yaml", REMEDIED)
                .reload();
        node.world().receiver = this::receive;
        for (int i = 0; i < MINUTES; i++) {
            disturb();
            minute();
        }
        KEYS.forEach(key -> breaching.put(key, false));
        unreadable = false;
        faultRate = 0;
        node.reload(removed ? "monitors: []" : TestNode.DEEP);
        IntStream.range(0, 5).forEach(i -> minute());
        node.close();

        Map<String, List<Notification>> incidents = node.world().heard.stream()
                .map(TestNode.Heard::notification)
                .distinct()
                .collect(Collectors.groupingBy(Notification::incident));
        assertThat(incidents.values())
                .allSatisfy(messages -> assertThat(messages)
                        .extracting(Notification::event)
                        .containsExactly(Event.TRIGGER, Event.RESOLVE));
        assertThat(incidents.values().stream()
                        .filter(messages -> messages.get(0).monitor().equals("deep"))
                        .map(messages ->
                                keyOf(messages.get(0)) + " " + messages.get(0).since() + " "
                                        + messages.get(1).at()))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(episodes.stream()
                        .filter(one -> one.owed)
                        .map(one -> one.key + " " + one.since + " " + one.until)
                        .toList());
        assertThat(actions).isNotEmpty().extracting(Notification::incident).doesNotHaveDuplicates();
        assertThat(actions.stream()
                        .collect(Collectors.groupingBy(action -> keyOf(action) + action.since(), Collectors.counting()))
                        .values())
                .allSatisfy(attempts -> assertThat(attempts).isLessThanOrEqualTo(MOST_ATTEMPTS));
    }

    private void disturb() {
        String key = KEYS.get(random.nextInt(KEYS.size()));
        switch (random.nextInt(16)) {
            case 0 -> node.restart();
            case 1 -> faultRate = List.of(0.0, 0.5, 1.0).get(random.nextInt(3));
            case 2 -> unreadable = true;
            case 3, 4, 5 -> unreadable = false;
            case 6 -> silence(key);
            case 7 -> node.reload("monitors: [{nmae: typo}]");
            case 8 -> {
                removed = !removed && random.nextBoolean();
                node.reload(removed ? "monitors: []" : TestNode.DEEP);
            }
            default -> breaching.put(key, !breaching.get(key));
        }
    }

    private void silence(String key) {
        Instant until = node.world().now.plusSeconds(60L * (1 + random.nextInt(8)));
        node.engine()
                .controls(Caller.OPERATOR)
                .silence(
                        new Selector("*", null, Key.of("name", key), Map.of()),
                        "on-call",
                        "known",
                        node.world().now,
                        until);
        silencedUntil.merge(key, until, (one, other) -> one.isAfter(other) ? one : other);
    }

    private void minute() {
        if (unreadable) {
            node.write("queues.csv", "other,columns\n1,2\n");
        } else {
            node.depths(KEYS.stream()
                    .map(key -> key + "," + (breaching.get(key) ? 50 : 1))
                    .toArray(String[]::new));
        }
        node.minute();
        Instant now = node.world().now;
        for (String key : KEYS) {
            if (open.containsKey(key) && (removed || (!unreadable && !breaching.get(key)))) {
                open.remove(key).until = now;
            } else if (!removed && !unreadable && breaching.get(key) && !open.containsKey(key)) {
                episodes.add(open.computeIfAbsent(key, unused -> new Episode(key, now)));
            }
            if (open.containsKey(key) && !now.isBefore(silencedUntil.getOrDefault(key, now))) {
                open.get(key).owed = true;
            }
        }
    }

    /** A fault either loses the message, or only the answer to it. */
    private SendResult receive(TestNode.Heard message) {
        boolean fault = random.nextDouble() < faultRate;
        if (message.to().equals("restart")) {
            actions.add(message.notification());
        } else if (!fault || random.nextBoolean()) {
            node.world().accept(message);
        }
        return fault ? new SendResult.RetryLater("HTTP 500") : new SendResult.Delivered(null);
    }

    private static String keyOf(Notification notification) {
        return notification.items().get(0).key().get("name");
    }
}
