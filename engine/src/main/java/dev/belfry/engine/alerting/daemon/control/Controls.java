package dev.belfry.engine.alerting.daemon.control;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.TimelineEntry.Kind;
import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.alerting.store.outbox.Delivery;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.pagerduty.IncidentStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one caller can do to a running engine. Each act is kept to what the caller sees, and goes into the audit trail
 * in the same transaction.
 */
public final class Controls {
    private static final int LONGEST_TEXT = 1_000;
    private static final int MOST_SILENCES = 10_000;
    private static final Duration LONGEST_SILENCE = Duration.ofDays(366);

    private final Visibility visibility;
    private final Store store;
    private final Outbox outbox;
    private final AlertTransactions transactions;
    private final Runnable wakeSender;
    private final InstantSource clock;
    private final Audit audit;
    private final SelectorCheck selectors;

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
        this.audit = new Audit(visibility, store.audit(), clock);
        this.selectors = new SelectorCheck(visibility, store.alertState());
    }

    /** @return the alerts that this acknowledged */
    public List<Alert> acknowledge(Selector selector, @Nullable String author) {
        return acknowledge(selector, author, null);
    }

    public List<Alert> acknowledge(Selector selector, @Nullable String author, @Nullable String note) {
        selectors.require(selector);
        String by = actor(author);
        return audited(
                by, "acknowledged", machine -> machine.acknowledge(visibility.narrowed(selector), by, noteIfAny(note)));
    }

    /** Takes in what PagerDuty says of an incident. The caller is the person who answered there. */
    public void hear(AlertMachine machine, String monitor, String incident, IncidentStatus status) {
        audit.ofAlerts(actorIfNamed(null), "acknowledged", machine.hear(monitor, incident, status));
    }

    /** @return the alerts of retired keys that this closed */
    public List<Alert> forget(Selector selector, @Nullable String author) {
        selectors.require(selector);
        String by = actor(author);
        List<Alert> forgotten = audited(by, "forgot", machine -> machine.forget(visibility.narrowed(selector), by));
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
        return transactions.call(machine -> mark(machine, firings, mark, noteIfAny(note), by));
    }

    List<Firing> mark(AlertMachine machine, List<Firing> firings, Firing.Mark mark, @Nullable String note, String by) {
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
                    Kind.MARKED,
                    null,
                    text,
                    null));
        }
        audit.ofFirings(by, "marked as " + mark.words(), firings);
        return firings.stream().map(firing -> firing.marked(mark, by, now)).toList();
    }

    public IncidentControls ofIncident(String monitor, String incident) {
        return new IncidentControls(this, audit, store, transactions, monitor, incident);
    }

    public Silence silence(
            Selector selector, @Nullable String author, @Nullable String reason, Instant from, Instant until) {
        selectors.require(selector);
        if (!until.isAfter(from) || !until.isAfter(clock.instant())) {
            throw new Refusal("a silence must end after it starts, and in the future");
        }
        if (until.isAfter(clock.instant().plus(LONGEST_SILENCE))) {
            throw new Refusal("a silence must end within a year; to stop a monitor for good, set enabled: false");
        }
        Selector own = visibility.narrowed(selector);
        String id = UUID.randomUUID().toString().substring(0, 8);
        var silence = new Silence(id, own, actor(author), required(reason, "reason"), from, until);
        transactions.step(machine -> {
            // They are counted for each owner, so that one team cannot use up everyone's.
            long count = silences().values().stream()
                    .filter(other -> other.until().isAfter(clock.instant())
                            && Objects.equals(other.selector().teams(), own.teams()))
                    .count();
            if (count >= MOST_SILENCES) {
                throw new Refusal("there are " + MOST_SILENCES
                        + " silences already; end some, or use one with a glob or a label");
            }
            machine.silence(silence);
            String detail = " until " + Words.time(until, ZoneOffset.UTC) + " (" + silence.reason() + ")";
            audit.ofSilence(silence.author(), "silenced", silence, detail);
        });
        return silence;
    }

    public Silence endSilence(String id, @Nullable String author) {
        String by = actorIfNamed(author);
        return transactions.call(machine -> {
            Instant now = clock.instant();
            Silence silence = silences().get(id);
            if (silence == null || !silence.until().isAfter(now) || !visibility.sees(silence)) {
                throw Refusal.notFound("no silence has the id " + id + ", or it is over");
            }
            if (!visibility.owns(silence)) {
                throw Refusal.forbidden("this silence also covers monitors that are not your team's; ask "
                        + silence.author() + " or an admin to end it");
            }
            String text = by + " ended the silence (" + silence.reason() + ")";
            store.alertState()
                    .openAlerts()
                    .filter(alert -> alert.hold().mute() != null && silence.isActive(now))
                    .filter(alert -> silence.selector().matches(alert, visibility.monitors()))
                    .forEach(alert -> machine.log(TimelineEntry.of(now, alert, Kind.NOTED, text, null)));
            var ended = new Silence(id, silence.selector(), silence.author(), silence.reason(), silence.from(), now);
            machine.silence(ended);
            audit.ofSilence(by, "ended the silence of", silence, "");
            return ended;
        });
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
                audit.add(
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
        Optional<Delivery> delivery = outbox.find(id);
        store.database().change(handle -> {
            if (delivery.isEmpty() || !change.getAsBoolean()) {
                throw Refusal.notFound("no rejected notification has the id " + id);
            }
            audit.ofDelivery(by, action, delivery.get());
        });
    }

    private List<Alert> audited(String by, String action, Function<AlertMachine, List<Alert>> act) {
        return transactions.call(machine -> {
            List<Alert> alerts = act.apply(machine);
            audit.ofAlerts(by, action, alerts);
            return alerts;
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

    private Map<String, Silence> silences() {
        return store.alertState().silences().committed();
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
