package dev.belfry.engine.alerting.delivery;

import dev.belfry.engine.alerting.store.outbox.AttemptOutcome;
import dev.belfry.engine.alerting.store.outbox.Claim;
import dev.belfry.engine.alerting.store.outbox.Leases;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.SendResult;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.environment.Secret;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One destination, as it is or once was set up. All but {@link #attempt} is for the sender's own thread. */
final class Route implements AutoCloseable {

    private static final int AT_ONCE = 64;
    private static final int MAILS_AT_ONCE = 4;
    private static final int ATTEMPTS_AT_FORMER_FOR_A_PAGE = 3;
    // About an hour.
    private static final int ATTEMPTS_AT_FORMER = 120;

    private final String id;
    private final DestinationConfig config;
    private final boolean replaced;
    private final Function<DestinationConfig, Notifier> notifiers;
    private final FailureLog log = new FailureLog();
    private final Set<Claim> underWay = Collections.newSetFromMap(new IdentityHashMap<>());
    private RateLimiter rateLimiter;
    private CircuitBreaker breaker = new CircuitBreaker();
    private @Nullable Notifier notifier;
    private boolean recovered;

    /** @param replaced whether newer settings have its name, so that it only finishes the incidents that it began */
    Route(String id, DestinationConfig config, boolean replaced, Function<DestinationConfig, Notifier> notifiers) {
        this.id = id;
        this.config = config;
        this.replaced = replaced;
        this.notifiers = notifiers;
        this.rateLimiter = new RateLimiter(config.rateLimit());
    }

    String destination() {
        return config.name();
    }

    /** The due messages that it has room for. */
    List<Claim> choose(Leases leases, Instant now) {
        String name = replaced ? null : config.name();
        if (recovered) {
            leases.hasten(id, name);
            recovered = false;
        }
        int paced = rateLimiter.room(now) - underWay.size();
        int atOnce = config.type() == DestinationConfig.Type.EMAIL ? MAILS_AT_ONCE : AT_ONCE;
        CircuitBreaker.Gate gate = breaker.gate(now);
        int room = Math.min(paced, (gate == CircuitBreaker.Gate.ALL ? atOnce : 1) - underWay.size());
        if (room <= 0 || gate == CircuitBreaker.Gate.NOTHING) {
            return List.of();
        }
        List<Claim> chosen = new ArrayList<>();
        int others = gate == CircuitBreaker.Gate.CRITICAL_PAGE ? 0 : paced - rateLimiter.reserve();
        for (Claim claim : gate == CircuitBreaker.Gate.PROBE && others > 0
                ? leases.probe(id, name, now)
                : leases.due(id, name, room, now)) {
            if (claim.criticalPage() || chosen.size() < others) {
                chosen.add(claim);
            }
        }
        return chosen;
    }

    /** After the clock was put back, every wait would last that much longer. */
    void stopWaiting() {
        rateLimiter = new RateLimiter(config.rateLimit());
        breaker = new CircuitBreaker();
        recovered = true;
    }

    /** When it next has room that it lacks now. */
    Stream<Instant> reopenings(Instant now) {
        return Stream.concat(Stream.of(breaker.opensAt()), rateLimiter.easesAt(now).stream())
                .filter(now::isBefore);
    }

    Set<Claim> underWay() {
        return Collections.unmodifiableSet(underWay);
    }

    void began(Claim claim) {
        underWay.add(claim);
    }

    SendResult attempt(Claim claim) {
        Secret receipt = claim.receipt();
        return notifier().send(claim.notification(), claim.to().address(), receipt == null ? null : receipt.reveal());
    }

    private synchronized Notifier notifier() {
        if (notifier == null) {
            notifier = notifiers.apply(config);
        }
        return notifier;
    }

    AttemptOutcome ended(Claim claim, SendResult result, Instant at) {
        underWay.remove(claim);
        rateLimiter.ended(at);
        Instant dueAt = at;
        if (result instanceof SendResult.RetryLater failure) {
            breaker.failed(failure, at);
            dueAt = at.plus(CircuitBreaker.backOff(failure, claim.attempt()));
        } else if (result instanceof SendResult.Rejected) {
            recovered |= breaker.answered();
            dueAt = at.plus(CircuitBreaker.afterRejection(claim));
        } else {
            recovered |= breaker.answered();
            recovered |= claim.wasRejected();
        }
        boolean leave = replaced && isHopeless(claim, result);
        AttemptOutcome outcome = new AttemptOutcome(claim, id, result, at, leave ? at : dueAt, leave);
        log.add(outcome);
        return outcome;
    }

    private static boolean isHopeless(Claim claim, SendResult result) {
        int patience = claim.event() == Event.TRIGGER ? ATTEMPTS_AT_FORMER_FOR_A_PAGE : ATTEMPTS_AT_FORMER;
        return result instanceof SendResult.Rejected
                || (result instanceof SendResult.RetryLater && claim.attempt() >= patience);
    }

    @Override
    public synchronized void close() {
        if (notifier != null) {
            notifier.close();
        }
    }
}
