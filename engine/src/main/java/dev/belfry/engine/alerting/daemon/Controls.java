package dev.belfry.engine.alerting.daemon;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.rules.model.Globs;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.yaml.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What people can do to a running engine. */
public final class Controls {
    private static final int LONGEST_TEXT = 1_000;
    private static final int MOST_SILENCES = 10_000;
    private static final Duration LONGEST_SILENCE = Duration.ofDays(366);

    private final Engine engine;
    private final AlertTransactions transactions;

    Controls(Engine engine, AlertTransactions transactions) {
        this.engine = engine;
        this.transactions = transactions;
    }

    /** @return the alerts that this acknowledged */
    public List<Alert> acknowledge(Selector selector, @Nullable String author) {
        requireKnown(selector.monitor());
        String by = required(author, "author");
        List<Alert> acknowledged = new ArrayList<>();
        transactions.step(machine -> acknowledged.addAll(machine.acknowledge(selector, by)));
        return acknowledged;
    }

    public Silence silence(
            Selector selector, @Nullable String author, @Nullable String reason, Instant from, Instant until) {
        requireKnown(selector.monitor());
        requireKnownParts(selector);
        if (!until.isAfter(from) || !until.isAfter(engine.now())) {
            throw new Refusal("a silence must end after it starts, and in the future");
        }
        if (until.isAfter(engine.now().plus(LONGEST_SILENCE))) {
            throw new Refusal("a silence must end within a year; to stop a monitor for good, set enabled: false");
        }
        if (engine.alertState().silences().committed().size() >= MOST_SILENCES) {
            throw new Refusal(
                    "there are " + MOST_SILENCES + " silences already; end some, or use one with a glob or a label");
        }
        String id = UUID.randomUUID().toString().substring(0, 8);
        var silence = new Silence(id, selector, required(author, "author"), required(reason, "reason"), from, until);
        transactions.step(machine -> machine.silence(silence));
        return silence;
    }

    public Silence endSilence(String id) {
        engine.store().state().refresh();
        Silence silence = engine.alertState().silences().committed().get(id);
        if (silence == null || !silence.until().isAfter(engine.now())) {
            throw Refusal.notFound("no silence has the id " + id + ", or it is over");
        }
        var ended =
                new Silence(id, silence.selector(), silence.author(), silence.reason(), silence.from(), engine.now());
        transactions.step(machine -> machine.silence(ended));
        return ended;
    }

    public void retry(long delivery) {
        if (!engine.store().outbox().retry(delivery)) {
            throw noSuchDelivery(delivery);
        }
        engine.sender().wake();
    }

    /** @return how many rejected notifications were queued again */
    public int retryAll() {
        int retried = engine.store().outbox().retryAll();
        engine.sender().wake();
        return retried;
    }

    public void dismiss(long delivery) {
        if (!engine.store().outbox().dismiss(delivery, engine.now())) {
            throw noSuchDelivery(delivery);
        }
    }

    /** A typo must not pass for a silence. */
    public void requireKnown(String monitor) {
        List<String> known = new ArrayList<>(engine.inForce().monitorIndex().names());
        known.addAll(engine.alertState().alertsByMonitor().committed().keySet());
        engine.inForce().rules().families().forEach(family -> known.add(family.name()));
        Stream.of(Fault.values()).forEach(fault -> known.add(fault.monitorName()));
        if (known.stream().noneMatch(name -> Globs.matches(monitor, name))) {
            throw Refusal.notFound(Spelling.unknown("monitor", monitor, new TreeSet<>(known)));
        }
    }

    private void requireKnownParts(Selector selector) {
        Set<String> sources = engine.config().sources().keySet();
        String source = selector.source();
        if (source != null && !source.isEmpty() && !sources.contains(source)) {
            throw new Refusal(Spelling.unknown("source", source, sources));
        }
        List<Monitor> monitors = engine.inForce().monitorIndex().all().stream()
                .filter(monitor -> Globs.matches(selector.monitor(), monitor.name()))
                .toList();
        if (monitors.isEmpty()) {
            return;
        }
        if (monitors.stream()
                .noneMatch(monitor -> monitor.wording()
                        .labels()
                        .entrySet()
                        .containsAll(selector.labels().entrySet()))) {
            throw new Refusal("no such monitor has the labels " + Key.of(selector.labels()));
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Monitor monitor : monitors) {
            names.addAll(monitor.id().instance().names());
            monitor.which().by().forEach(column -> names.add(column.name()));
        }
        for (String name : selector.key().names()) {
            if (!names.contains(name)) {
                throw new Refusal(Spelling.unknown("key", name, names));
            }
        }
    }

    private static Refusal noSuchDelivery(long id) {
        return Refusal.notFound("no rejected notification has the id " + id);
    }

    private static String required(@Nullable String text, String name) {
        if (text == null || text.isBlank()) {
            throw new Refusal("give the " + name);
        }
        if (text.length() > LONGEST_TEXT) {
            throw new Refusal("the " + name + " may have " + LONGEST_TEXT + " characters at most");
        }

        return text.strip();
    }
}
