package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.notifiers.Notification;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Recipient;
import java.time.Duration;
import java.time.Instant;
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

/**
 * Plays random graphs, faults, silences and failing destinations on the alert machine alone, which is quick enough for
 * many seeds. {@code LineageTest} plays a few on the whole engine, with restarts.
 */
class FoldingLawTest {
    private static final int TABLES = 6;
    private static final int STEP_SECONDS = 20;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(6);
    private static final List<String> WHO = List.of("pager", "pager", "backup", "chat", "[backup, chat]");
    private static final List<String> OTHER_KEYS = List.of(
            "every: 1m",
            "every: 1m",
            "every: 3m",
            "every: 1m, for: 2m",
            "every: 1m, keep_firing_for: 3m",
            "every: 1m, group: all");

    @Test
    void everyAlertThatLastsIsPagedOrNamedInAPageThatArrived() {
        int folded = IntStream.range(0, 120).map(seed -> new Play(seed).run()).sum();
        assertThat(folded).as("steps that alerts spent folded").isGreaterThan(5_000);
    }

    /** An outbox in which each incident's notifications arrive in order, unless their destination is failing. */
    private static final class Outbox implements Deliveries {
        final Map<String, Fate> failing = new HashMap<>();
        final Map<String, List<Effects.Notice>> waiting = new HashMap<>();
        final Map<String, List<Effects.Notice>> arrived = new HashMap<>();

        void deliver() {
            waiting.forEach((incident, notices) -> {
                if (!notices.isEmpty()
                        && !failing.containsKey(notices.get(0).to().destination())) {
                    arrived.computeIfAbsent(incident, id -> new ArrayList<>()).addAll(notices);
                    notices.clear();
                }
            });
        }

        @Override
        public Fate fateOf(Incident incident, Alert alert) {
            return arrived.containsKey(incident.id())
                    ? Fate.DELIVERED
                    : failing.getOrDefault(incident.to().destination(), Fate.QUEUED);
        }

        @Override
        public Progress progressOf(Incident incident) {
            List<Effects.Notice> done = arrived.getOrDefault(incident.id(), List.of());
            List<Effects.Notice> rest = waiting.getOrDefault(incident.id(), List.of());
            return new Progress(
                    done.isEmpty()
                            ? Instant.MIN
                            : done.get(done.size() - 1).notification().at(),
                    rest.isEmpty()
                            ? Fate.DELIVERED
                            : failing.getOrDefault(incident.to().destination(), Fate.QUEUED),
                    rest.isEmpty() ? Instant.MAX : rest.get(0).notification().at());
        }

        @Override
        public Fate fateOfNewPage() {
            return Fate.QUEUED;
        }

        @Override
        public String audienceOf(Recipient recipient) {
            return "";
        }
    }

    private static final class Play {
        private final int seed;
        private final Random random;
        private final Outbox outbox = new Outbox();
        private final Rig rig;
        private final Map<String, String> states = new HashMap<>();
        private final Set<String> rechecks = new HashSet<>();
        private final Map<String, Instant> unknownSince = new HashMap<>();
        private Instant now = Rig.START;

        Play(int seed) {
            this.seed = seed;
            this.random = new Random(seed * 7919L);
            String monitors = IntStream.range(0, TABLES)
                    .mapToObj(
                            i -> "- {name: t%s, which: {table: t%1$s, time: ts}, what: {freshness: 1h}, who: %s, %s}\n"
                                    .formatted(i, pick(WHO), pick(OTHER_KEYS)))
                    .collect(Collectors.joining());
            this.rig = new Rig(monitors)
                    .lineage(IntStream.range(0, 9).mapToObj(i -> edge()).collect(Collectors.joining(" ")))
                    .delivering(outbox);
        }

        /** One in twelve points backwards, which makes cycles. */
        private String edge() {
            int one = random.nextInt(TABLES);
            int other = random.nextInt(TABLES);
            return one < other == (random.nextInt(12) > 0) ? "t" + one + ">t" + other : "t" + other + ">t" + one;
        }

        int run() {
            int folded = 0;
            for (int step = 0; step < 200; step++) {
                now = now.plusSeconds(STEP_SECONDS);
                rig.at(now.toString());
                disturb();
                Set<String> wanted = Set.copyOf(rechecks);
                rechecks.clear();
                rig.record(rig.monitorIndex().all().stream()
                        .filter(monitor ->
                                monitor.schedule().latest(now).equals(now) || wanted.contains(monitor.name()))
                        .map(monitor -> rig.judged(monitor.name(), "a:" + states.getOrDefault(monitor.name(), "ok")))
                        .toArray(Evaluation[]::new));
                queue();
                rig.tick();
                queue();
                outbox.deliver();
                folded += check();
            }
            return folded;
        }

        private void disturb() {
            String table = "t" + random.nextInt(TABLES);
            switch (random.nextInt(50)) {
                case 0, 1, 2, 3, 4, 5 -> states.put(table, "critical");
                case 6 -> states.put(table, "warning");
                case 7, 8 -> states.put(table, "ok");
                case 9 ->
                    outbox.failing.put(
                            pick(List.of("pager", "backup", "chat")),
                            pick(List.of(Deliveries.Fate.FAILING, Deliveries.Fate.REJECTED, Deliveries.Fate.QUEUED)));
                case 10 -> outbox.failing.clear();
                case 11 -> {
                    rig.silence(new Selector(table, null, Key.EMPTY, Map.of()), (1 + random.nextInt(9)) + "m");
                    queue();
                }
                default -> {}
            }
        }

        private void queue() {
            rig.last().rechecks().forEach(id -> rechecks.add(id.name()));
            rig.last()
                    .notices()
                    .forEach(notice -> outbox.waiting
                            .computeIfAbsent(notice.notification().incident(), id -> new ArrayList<>())
                            .add(notice));
        }

        /** Only a table that is catching up may wait for longer than a few minutes, and none for much over an hour. */
        private int check() {
            Map<String, Instant> before = Map.copyOf(unknownSince);
            unknownSince.clear();
            int folded = 0;
            for (Monitor monitor : rig.monitorIndex().all()) {
                for (Alert alert : rig.alertState().alertsOf(monitor.name()).alerts()) {
                    folded += alert.foldedInto() == null ? 0 : 1;
                    if (alert.isMutedBy(Mute.Kind.CATCHING_UP)) {
                        assertThat(now).isBefore(alert.hold().fold().since().plus(Duration.ofMinutes(61)));
                    } else if (alert.isTrouble() && !alert.isMutedBy(Mute.Kind.SILENCE) && !isKnown(monitor, alert)) {
                        unknownSince.put(alert.id(), before.getOrDefault(alert.id(), now));
                        assertThat(Duration.between(unknownSince.get(alert.id()), now))
                                .as("seed %s at %s: %s", seed, now, alert)
                                .isLessThan(LONGEST_WAIT);
                    }
                }
            }
            return folded;
        }

        /** Its own page is queued, or one that has arrived, is as severe and is not resolved names it. */
        private boolean isKnown(Monitor monitor, Alert alert) {
            boolean needsPager = monitor.who().at(alert.severity()).stream().anyMatch(Play::isPager);
            return rig.alertState().alertsByMonitor().committed().values().stream()
                    .flatMap(open -> open.incidents().stream())
                    .filter(incident -> !needsPager || isPager(incident.to()))
                    .anyMatch(incident -> incident.carries(alert)
                            || (!alert.severity().exceeds(incident.severity())
                                    && outbox.arrived.getOrDefault(incident.id(), List.of()).stream()
                                            .map(Effects.Notice::notification)
                                            .anyMatch(told -> names(told, alert))));
        }

        private static boolean names(Notification told, Alert alert) {
            return !told.at().isBefore(alert.since())
                    && told.tables().stream()
                            .flatMap(table -> table.rows().stream())
                            .anyMatch(row -> row.contains(alert.monitor().name()));
        }

        private static boolean isPager(Recipient recipient) {
            return !recipient.destination().equals("chat");
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
