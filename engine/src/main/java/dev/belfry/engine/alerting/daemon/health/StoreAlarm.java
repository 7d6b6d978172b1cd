package dev.belfry.engine.alerting.daemon.health;

import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.notifiers.Notification;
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

    private final Config config;
    private final Function<DestinationConfig, Notifier> notifiers;
    private final State state;
    private final InstantSource clock;
    private final AtomicReference<@Nullable Outage> outage = new AtomicReference<>();
    private final Map<Recipient, SendResult.Delivered> told = new HashMap<>();
    private volatile boolean closed;

    public StoreAlarm(
            Config config, Function<DestinationConfig, Notifier> notifiers, State state, InstantSource clock) {
        this.config = config;
        this.notifiers = notifiers;
        this.state = state;
        this.clock = clock;
    }

    public void failed(StoreException failure) {
        Instant now = clock.instant();
        String cause = config.scrub(String.valueOf(failure.getMessage()));
        if (outage.getAndUpdate(before -> new Outage(before == null ? now : before.since(), now, cause)) == null
                && !closed) {
            LOG.error("{}; nothing can be recorded or paged until that is put right", cause);
        }
    }

    boolean isRaised() {
        Outage current = outage.get();
        return current != null && current.last().plus(STEADY).isAfter(clock.instant());
    }

    /** Tries a write during an outage, and tells the operators of its start and its end. */
    public synchronized void check() {
        Outage current = outage.get();
        if (current == null) {
            return;
        }
        if (canWrite() && clock.instant().isAfter(current.last().plus(OVER_AFTER))) {
            end(current);

        } else if (current.last().isAfter(current.since().plus(STEADY))) {
            for (Recipient operator : config.operators()) {
                if (!told.containsKey(operator)
                        && send(operator, notification(Notification.Event.TRIGGER, current), null)
                                instanceof SendResult.Delivered delivered) {
                    told.put(operator, delivered);
                }
            }
        }
    }

    /** The next start knows nothing of this outage, so the page is resolved now if the state takes writes again. */
    public synchronized void close() {
        closed = true;
        Outage current = outage.get();
        if (current != null && !told.isEmpty() && canWrite()) {
            end(current);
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

    private void end(Outage over) {
        Notification resolve = notification(Notification.Event.RESOLVE, over);
        told.entrySet()
                .removeIf(one ->
                        !(send(one.getKey(), resolve, one.getValue().receipt()) instanceof SendResult.RetryLater));
        if (told.isEmpty() && outage.compareAndSet(over, null)) {
            LOG.info("the state can be written again");
        }
    }

    private SendResult send(Recipient to, Notification notification, @Nullable String receipt) {
        try (Notifier notifier =
                notifiers.apply(Objects.requireNonNull(config.destinations().get(to.destination())))) {
            return notifier.send(notification, to.address(), receipt);
        }
    }

    private Notification notification(Notification.Event event, Outage of) {
        String id = "state-" + of.since().toEpochMilli();
        String summary = event == Notification.Event.TRIGGER
                ? "Belfry: nothing can be recorded or paged: " + of.cause()
                : "Resolved: Belfry: the state can be written again";
        return new Notification(
                event,
                id,
                "belfry-" + id,
                Notification.Level.CRITICAL,
                "belfry:state-unwritable",
                "belfry",
                summary,
                null,
                of.since(),
                clock.instant(),
                List.of(),
                Map.of(),
                List.of(),
                0,
                List.of(),
                List.of());
    }
}
