package dev.belfry.engine.alerting.daemon.control;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.history.AuditEntry;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.alerting.store.outbox.Delivery;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Globs;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.yaml.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What one caller can do to a running engine. Each act is kept to what the caller sees, and goes into the audit trail
 * in the same transaction.
 */
public final class Controls {
    private static final int LONGEST_TEXT = 1_000;
    private static final int MOST_SILENCES = 10_000;
    private static final Duration LONGEST_SILENCE = Duration.ofDays(366);

    private static final int MOST_KEYS_NAMED = 5;

    private final Visibility visibility;
    private final Store store;
    private final Outbox outbox;
    private final AlertTransactions transactions;
    private final Runnable wakeSender;
    private final InstantSource clock;

    public Controls(
            Visibility visibility,
            Store store,
            AlertTransactions transactions,
            Runnable wakeSender,
            InstantSource clock) {
        if (!visibility.caller().mayAct()) {
            throw Refusal.forbidden("you may only read");
        }
        this.visibility = visibility;
        this.store = store;
        this.outbox = visibility.ownPartOf(store.outbox());
        this.transactions = transactions;
        this.wakeSender = wakeSender;
        this.clock = clock;
    }

    /** @return the alerts that this acknowledged */
    public List<Alert> acknowledge(Selector selector, @Nullable String author) {
        return acknowledge(selector, author, null);
    }

    public List<Alert> acknowledge(Selector selector, @Nullable String author, @Nullable String note) {
        visibility.requireKnown(selector.monitor());
        requireKnownParts(selector);
        String by = actor(author);
        List<Alert> acknowledged = new ArrayList<>();
        transactions.step(machine -> {
            acknowledged.addAll(machine.acknowledge(visibility.narrowed(selector), by, noteIfAny(note)));
            audit(by, "acknowledged", acknowledged);
        });
        return acknowledged;
    }

    /** @return the alerts of retired keys that this closed */
    public List<Alert> forget(Selector selector, @Nullable String author) {
        visibility.requireKnown(selector.monitor());
        requireKnownParts(selector);
        String by = actor(author);
        List<Alert> forgotten = new ArrayList<>();
        transactions.step(machine -> {
            forgotten.addAll(machine.forget(visibility.narrowed(selector), by));
            audit(by, "forgot", forgotten);
        });
        if (forgotten.isEmpty()) {
            throw new Refusal(
                    selector
                            + (selector.key().isEmpty()
                                    ? " has no open alert without a key. Name the key to forget"
                                    : " has no open alert that can be forgotten. If `expect` lists the key, take it out of that list"));
        }
        return forgotten;
    }

    /**
     * @param at picks what was firing then; null for what is firing now, or else what fired last
     * @return the firings that now have the mark
     */
    public List<Firing> mark(
            Selector selector, Firing.Mark mark, @Nullable Instant at, @Nullable String note, @Nullable String author) {
        visibility.requireKnown(selector.monitor());
        String by = actor(author);
        List<Firing> firings = new MeantFirings(store.firings(), visibility).find(selector, at);
        transactions.step(machine -> mark(machine, firings, mark, noteIfAny(note), by));
        return firings.stream()
                .map(firing -> firing.marked(mark, by, clock.instant()))
                .toList();
    }

    public void mark(AlertMachine machine, List<Firing> firings, Firing.Mark mark, @Nullable String note, String by) {
        Instant now = clock.instant();
        store.firings().mark(firings, mark, by, now);
        for (Firing firing : firings) {
            String text = by + " marked the incident of " + Words.time(firing.firedAt(), ZoneOffset.UTC) + " as "
                    + mark.words() + (note == null ? "" : ": " + note);
            machine.log(new TimelineEntry(
                    now,
                    firing.monitor(),
                    firing.source(),
                    firing.key(),
                    firing.alert(),
                    TimelineEntry.Kind.MARKED,
                    null,
                    text,
                    null));
        }
        Lists.grouped(
                        firings,
                        firing -> Map.entry(firing.monitor(), setOf(visibility.teamOf(firing.monitor(), firing.key()))))
                .forEach((owner, own) -> audit(
                        by,
                        "marked as " + mark.words(),
                        Words.count(own.size(), "incident") + " of " + owner.getKey(),
                        owner.getValue()));
    }

    public IncidentControls ofIncident(String monitor, String incident) {
        return new IncidentControls(this, visibility, store, transactions, monitor, incident);
    }

    public Silence silence(
            Selector selector, @Nullable String author, @Nullable String reason, Instant from, Instant until) {
        visibility.requireKnown(selector.monitor());
        requireKnownParts(selector);
        if (!until.isAfter(from) || !until.isAfter(clock.instant())) {
            throw new Refusal("a silence must end after it starts, and in the future");
        }
        if (until.isAfter(clock.instant().plus(LONGEST_SILENCE))) {
            throw new Refusal("a silence must end within a year; to stop a monitor for good, set enabled: false");
        }
        Selector own = visibility.narrowed(selector);
        // Counted for each owner, so that one team cannot use up everyone's.
        if (silences().values().stream()
                        .filter(other -> Objects.equals(other.selector().teams(), own.teams()))
                        .count()
                >= MOST_SILENCES) {
            throw new Refusal(
                    "there are " + MOST_SILENCES + " silences already; end some, or use one with a glob or a label");
        }
        String id = UUID.randomUUID().toString().substring(0, 8);
        var silence = new Silence(id, own, actor(author), required(reason, "reason"), from, until);
        transactions.step(machine -> {
            machine.silence(silence);
            audit(
                    silence.author(),
                    "silenced",
                    own + " until " + until.truncatedTo(ChronoUnit.SECONDS) + " (" + silence.reason() + ")",
                    teamsOf(silence));
        });
        return silence;
    }

    public Silence endSilence(String id, @Nullable String author) {
        store.state().refresh();
        Silence silence = silences().get(id);
        if (silence == null || !silence.until().isAfter(clock.instant()) || !visibility.sees(silence)) {
            throw Refusal.notFound("no silence has the id " + id + ", or it is over");
        }
        if (!visibility.owns(silence)) {
            throw Refusal.forbidden("this silence also covers monitors that are not your team's; ask "
                    + silence.author() + " or an admin to end it");
        }
        var ended = new Silence(
                id, silence.selector(), silence.author(), silence.reason(), silence.from(), clock.instant());
        String by = actorIfNamed(author);
        transactions.step(machine -> {
            for (Alert alert : mutedBy(silence)) {
                machine.log(new TimelineEntry(
                        clock.instant(),
                        alert.monitor().name(),
                        alert.monitor().source(),
                        alert.fullKey(),
                        alert.id(),
                        TimelineEntry.Kind.NOTED,
                        null,
                        by + " ended the silence (" + silence.reason() + ")",
                        null));
            }
            machine.silence(ended);
            audit(by, "ended the silence of", silence.selector().toString(), teamsOf(silence));
        });
        return ended;
    }

    private List<Alert> mutedBy(Silence silence) {
        MonitorIndex monitors = visibility.monitors();
        return store.state().alertState().alertsByMonitor().committed().values().stream()
                .flatMap(open -> open.alerts().stream())
                .filter(alert -> alert.hold().mute() != null
                        && silence.isActive(clock.instant())
                        && silence.selector().matches(alert, monitors))
                .toList();
    }

    public void retry(long delivery, @Nullable String author) {
        change(delivery, author, "retried", () -> outbox.retry(delivery));
        wakeSender.run();
    }

    /** @return how many rejected notifications were queued again */
    public int retryAll(@Nullable String author) {
        String by = actorIfNamed(author);
        int retried = store.database().write(handle -> {
            int count = outbox.retryAll();
            if (count > 0) {
                audit(
                        by,
                        "retried",
                        Words.count(count, "rejected notification"),
                        visibility.caller().teams());
            }
            return count;
        });
        wakeSender.run();
        return retried;
    }

    public void dismiss(long delivery, @Nullable String author) {
        change(delivery, author, "dismissed", () -> outbox.dismiss(delivery, clock.instant()));
    }

    private void change(long id, @Nullable String author, String action, BooleanSupplier change) {
        String by = actorIfNamed(author);
        Delivery delivery = outbox.find(id).orElseThrow(() -> noSuchDelivery(id));
        store.database().change(handle -> {
            if (!change.getAsBoolean()) {
                throw noSuchDelivery(id);
            }
            audit(
                    by,
                    action,
                    "notification " + id + " of " + delivery.notification().monitor() + " to " + delivery.to(),
                    setOf(delivery.team()));
        });
    }

    /** Someone who has signed in acts under their own name, whatever they typed. */
    private String actor(@Nullable String author) {
        return Objects.requireNonNullElseGet(visibility.caller().person(), () -> required(author, "author"));
    }

    /** For the acts that a token may do without saying who holds it. */
    private String actorIfNamed(@Nullable String author) {
        return actor(author == null || author.isBlank() ? "someone" : author);
    }

    /** One entry for each monitor and team, so that no team reads of another's alerts. */
    public void audit(String by, String action, List<Alert> alerts) {
        Lists.grouped(
                        alerts,
                        alert -> Map.entry(
                                alert.monitor().name(),
                                setOf(visibility.teamOf(alert.monitor().name(), alert.fullKey()))))
                .forEach((owner, own) -> {
                    List<String> keys = own.stream()
                            .map(Alert::fullKey)
                            .filter(key -> !key.isEmpty())
                            .map(key -> "[" + key + "]")
                            .toList();
                    audit(
                            by,
                            action,
                            owner.getKey() + (keys.isEmpty() ? "" : " " + Words.listed(keys, MOST_KEYS_NAMED)),
                            owner.getValue());
                });
    }

    private void audit(String by, String action, String subject, Set<String> teams) {
        store.audit()
                .add(List.of(
                        new AuditEntry(clock.instant(), by, visibility.caller().via(), action, subject, teams)));
    }

    private Set<String> teamsOf(Silence silence) {
        return Objects.requireNonNullElseGet(
                silence.selector().teams(), () -> visibility.teamsUnder(silence.selector()));
    }

    private static Set<String> setOf(@Nullable String team) {
        return team == null ? Set.of() : Set.of(team);
    }

    private Map<String, Silence> silences() {
        return store.state().alertState().silences().committed();
    }

    private void requireKnownParts(Selector selector) {
        List<String> sources = visibility.sources();
        String source = selector.source();
        if (source != null && !source.isEmpty() && !sources.contains(source)) {
            throw new Refusal(Spelling.unknown("source", source, sources));
        }
        List<Monitor> monitors = visibility.monitors().all().stream()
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
        store.state().alertState().alertsByMonitor().committed().forEach((name, open) -> {
            if (Globs.matches(selector.monitor(), name)
                    && !names.containsAll(selector.key().names())) {
                open.alerts().stream()
                        .filter(visibility::sees)
                        .forEach(alert -> names.addAll(alert.fullKey().names()));
            }
        });
        for (String name : selector.key().names()) {
            if (!names.contains(name)) {
                throw new Refusal(Spelling.unknown("key", name, names));
            }
        }
    }

    private static Refusal noSuchDelivery(long id) {
        return Refusal.notFound("no rejected notification has the id " + id);
    }

    private static @Nullable String noteIfAny(@Nullable String note) {
        return note == null || note.isBlank() ? null : required(note, "note");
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
