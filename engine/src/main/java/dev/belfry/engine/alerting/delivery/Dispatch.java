package dev.belfry.engine.alerting.delivery;

import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.outbox.AttemptOutcome;
import dev.belfry.engine.alerting.store.outbox.Claim;
import dev.belfry.engine.alerting.store.outbox.Leases;
import dev.belfry.engine.support.Lists;
import dev.belfry.notifiers.SendResult;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** Rounds of delivery. Each commits the results so far together with the next claims, so many share one sync. */
final class Dispatch {
    private static final Duration RENEW_EVERY = Leases.TERM.dividedBy(4);

    private record Attempt(Route route, Claim claim) {}

    private record Taken(List<Attempt> attempts, Instant renewedAt) {}

    private record Ended(Attempt attempt, SendResult result, Instant at) {}

    private final StateDatabase database;
    private final List<Route> routes;
    private final InstantSource clock;
    private final AttemptTally tally;
    private final Runnable onResult;
    private final String node = UUID.randomUUID().toString();
    private final Queue<Ended> ended = new ConcurrentLinkedQueue<>();
    // Kept while the state cannot be written, so that nothing is sent twice for that reason.
    private final List<AttemptOutcome> unrecorded = new ArrayList<>();
    private final AtomicInteger results = new AtomicInteger();
    private volatile int worthARound;
    private Instant renewedAt = Instant.EPOCH;

    Dispatch(StateDatabase database, List<Route> routes, InstantSource clock, AttemptTally tally, Runnable onResult) {
        this.database = database;
        this.routes = routes;
        this.clock = clock;
        this.tally = tally;
        this.onResult = onResult;
        if (!database.isShared()) {
            Leases.transact(database, node, Leases::releaseAll);
        }
    }

    /**
     * Records results and starts what is due. Says how many attempts it started.
     *
     * @param everywhere false to look only at the destinations with attempts under way, and spare the others' queries
     */
    int round(Executor senders, boolean everywhere) {
        Instant now = clock.instant();
        if (now.isBefore(renewedAt.minus(RENEW_EVERY))) {
            routes.forEach(Route::stopWaiting);
        }
        List<Attempt> attempts = exchange(routes.stream()
                .filter(route -> everywhere || !route.underWay().isEmpty())
                .toList());
        attempts.forEach(attempt -> attempt.route().began(attempt.claim()));
        worthARound = routes.stream().mapToInt(route -> route.underWay().size()).sum() / 2;
        attempts.forEach(attempt -> start(attempt, senders));
        return attempts.size();
    }

    /**
     * Whether so few of the attempts under way have ended that it is cheaper to wait for more before the next commit.
     */
    boolean hasFewResults() {
        int count = results.get();
        return count > 0 && count < worthARound;
    }

    /** Records results and starts nothing. Says whether any attempt is still under way. */
    boolean windDown() {
        exchange(List.of());
        return !underWay().isEmpty();
    }

    Optional<Instant> nextReopening(Instant now) {
        return routes.stream().flatMap(route -> route.reopenings(now)).min(Comparator.naturalOrder());
    }

    private List<Attempt> exchange(List<Route> open) {
        Taken taken = Leases.transact(database, node, leases -> {
            collectResults();
            leases.settle(unrecorded);
            Instant now = clock.instant();
            boolean renewing = Duration.between(renewedAt, now).abs().compareTo(RENEW_EVERY) >= 0;
            leases.renew(renewing ? underWay() : List.of(), now);
            List<Attempt> attempts = new ArrayList<>();
            open.forEach(route -> route.choose(leases, now).forEach(claim -> attempts.add(new Attempt(route, claim))));
            leases.take(Lists.mapped(attempts, Attempt::claim), now);
            return new Taken(attempts, renewing ? now : renewedAt);
        });
        unrecorded.clear();
        renewedAt = taken.renewedAt();
        return taken.attempts();
    }

    private void collectResults() {
        for (Ended one = ended.poll(); one != null; one = ended.poll()) {
            results.decrementAndGet();
            Route route = one.attempt().route();
            unrecorded.add(route.ended(one.attempt().claim(), one.result(), one.at()));
            tally.count(route.destination(), one.result(), one.at());
        }
    }

    private List<Claim> underWay() {
        return routes.stream().flatMap(route -> route.underWay().stream()).toList();
    }

    private void start(Attempt attempt, Executor senders) {
        var unused = CompletableFuture.supplyAsync(() -> attempt.route().attempt(attempt.claim()), senders)
                .exceptionally(Dispatch::broke)
                .thenAccept(result -> {
                    ended.add(new Ended(attempt, result, clock.instant()));
                    int count = results.incrementAndGet();
                    if (count <= 1 || count >= worthARound) {
                        onResult.run();
                    }
                });
    }

    /** Only the kind is told, as nothing has cleaned the message of secrets. */
    private static SendResult broke(Throwable failure) {
        Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
        return new SendResult.RetryLater(
                "sending failed with " + cause.getClass().getName());
    }
}
