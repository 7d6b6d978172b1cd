package dev.belfry.engine.alerting.daemon.health;

import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.SendResult;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.model.Recipient;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows whether the state can be written. While it cannot, no page can go through the outbox, so the operators are told
 * directly.
 */
public final class StoreAlarm {
    private static final Logger LOG = LoggerFactory.getLogger(StoreAlarm.class);

    /** A restart of the database is no reason to wake anyone. */
    private static final Duration STEADY = Duration.ofSeconds(15);

    /** A nearly full disk takes small writes, so an outage lasts until the evaluations that failed have been retried. */
    private static final Duration OVER_AFTER = Duration.ofSeconds(90);

    private record Outage(Instant since, Instant last, String cause) {}

    private record Paged(Instant since, @Nullable String receipt) {}

    private final Config config;
    private final Function<DestinationConfig, Notifier> notifiers;
    private final State state;
    private final InstantSource clock;
    private final OutageMarks marks;
    private final AtomicReference<@Nullable Outage> outage = new AtomicReference<>();
    private final Map<Recipient, Paged> paged = new HashMap<>();
    private volatile boolean closed;

    public StoreAlarm(
            Config config, Function<DestinationConfig, Notifier> notifiers, State state, InstantSource clock) {
        this.config = config;
        this.notifiers = notifiers;
        this.state = state;
        this.clock = clock;
        this.marks = OutageMarks.of(config);
        for (Recipient operator : config.operators()) {
            marks.find(operator).ifPresent(since -> paged.put(operator, new Paged(since, null)));
        }
    }

    /** Runs work, and notes it if the state fails. What could not be stored did not happen, and is due again. */
    public void guarded(Runnable work) {
        try {
            work.run();
        } catch (StoreException e) {
            failed(e);
        }
    }

    boolean isRaised() {
        Outage current = outage.get();
        return current != null && current.last().plus(STEADY).isAfter(clock.instant());
    }

    /**
     * Tries a write during an outage, and tells the operators of its start and its end.
     *
     * @return whether an outage has just ended
     */
    public synchronized boolean check() {
        Outage current = outage.get();
        if (current == null && paged.isEmpty()) {
            return false;
        }
        if (canWrite()
                && (current == null || clock.instant().isAfter(current.last().plus(OVER_AFTER)))) {
            resolve();
            if (current != null && outage.compareAndSet(current, null)) {
                LOG.info("the state can be written again");
                return true;
            }
        } else if (current != null && current.last().isAfter(current.since().plus(STEADY))) {
            config.operators().stream().filter(to -> !paged.containsKey(to)).forEach(to -> page(to, current));
        }
        return false;
    }

    /** The daemon may never start here again, so the page is resolved now if the state takes writes. */
    public synchronized void close() {
        closed = true;
        if (!paged.isEmpty() && canWrite()) {
            resolve();
        }
    }

    private void failed(StoreException failure) {
        Instant now = clock.instant();
        String cause = config.scrub(String.valueOf(failure.getMessage()));
        if (outage.getAndUpdate(before -> new Outage(before == null ? now : before.since(), now, cause)) == null
                && !closed) {
            LOG.error("{}; nothing can be recorded or paged until that is put right", cause);
        }
    }

    private boolean canWrite() {
        try {
            state.change(handle -> state.notes().put("written", clock.instant().toString()));
            return true;
        } catch (StoreException e) {
            failed(e);
            return false;
        }
    }

    private void page(Recipient to, Outage current) {
        String summary = "Belfry: nothing can be recorded or paged: " + current.cause();
        if (send(to, Event.TRIGGER, summary, new Paged(current.since(), null)) instanceof SendResult.Delivered sent) {
            paged.put(to, new Paged(current.since(), sent.receipt()));
            marks.add(to, current.since());
        }
    }

    private void resolve() {
        Map.copyOf(paged).forEach((to, page) -> {
            SendResult result = send(to, Event.RESOLVE, "Resolved: Belfry: the state can be written again", page);
            if (!(result instanceof SendResult.RetryLater)) {
                paged.remove(to);
                marks.remove(to, page.since());
            }
        });
    }

    private SendResult send(Recipient to, Event event, String summary, Paged page) {
        String id = "state-" + page.since().toEpochMilli();
        var notification = new Notification(
                event,
                id,
                "belfry-" + id,
                Notification.Level.CRITICAL,
                "belfry:state-unwritable",
                "belfry",
                summary,
                null,
                page.since(),
                clock.instant(),
                List.of(),
                Map.of(),
                List.of(),
                0,
                List.of(),
                List.of());
        try (Notifier notifier =
                notifiers.apply(Objects.requireNonNull(config.destinations().get(to.destination())))) {
            return notifier.send(notification, to.address(), page.receipt());
        }
    }
}
