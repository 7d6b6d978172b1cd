package dev.belfry.engine.alerting.delivery;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Deliveries;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.alerting.store.outbox.Backlog;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.engine.alerting.store.outbox.PageFates;
import dev.belfry.engine.alerting.store.outbox.Routes;
import dev.belfry.engine.support.DaemonThreads;
import dev.belfry.notifiers.Notifier;
import dev.belfry.rules.config.DestinationConfig;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers the outbox: at least once, in order for each incident and recipient, and concurrently across them. */
public final class OutboxSender implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OutboxSender.class);
    // Finds the ends of back-offs, and what other nodes left behind.
    private static final Duration LOOK_EVERY = Duration.ofMillis(500);
    private static final Duration LOOK_DURING_A_FLOOD = Duration.ofMillis(50);
    private static final Duration GATHERING_RESULTS = Duration.ofMillis(5);
    private static final int MANY = 8;
    private static final Duration STALLED_AFTER = Duration.ofSeconds(30);
    private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(3);

    private final StateDatabase database;
    private final Outbox outbox;
    private final InstantSource clock;
    private final List<Route> routes;
    private final Audiences audiences;
    private final AttemptTally tally;
    private final Dispatch dispatch;
    private final Semaphore wakes = new Semaphore(0);
    private final ExecutorService senders = Executors.newCachedThreadPool(new DaemonThreads("send"));
    private final Thread rounds = new DaemonThreads("outbox").newThread(this::run);
    private final BlockingQueue<CompletableFuture<Void>> awaiting = new LinkedBlockingQueue<>();
    private final AtomicBoolean woken = new AtomicBoolean();
    private volatile boolean busy;
    private volatile boolean closing;
    private volatile Instant lastRound;
    private boolean stateIsFailing;
    private long lookedEverywhereAt = System.nanoTime();

    /** @param notifiers called once for a destination, as its first message is sent: {@link Destinations#open} */
    public OutboxSender(
            StateDatabase database,
            Collection<DestinationConfig> destinations,
            Function<DestinationConfig, Notifier> notifiers,
            InstantSource clock) {
        this.database = database;
        this.outbox = new Outbox(database);
        this.clock = clock;
        this.lastRound = clock.instant();
        Map<String, DestinationConfig> all = new LinkedHashMap<>();
        destinations.forEach(destination -> all.put(Destinations.route(destination), destination));
        all.putAll(Routes.register(database, all, lastRound));
        Map<String, DestinationConfig> latest = new HashMap<>();
        this.routes = new ArrayList<>();
        all.forEach((id, config) ->
                routes.add(new Route(id, config, latest.putIfAbsent(config.name(), config) != null, notifiers)));
        RenamedDestinations.follow(database, destinations, latest);
        this.audiences = new Audiences(latest);
        this.tally = new AttemptTally(
                destinations.stream().map(DestinationConfig::name).toList());
        this.dispatch = new Dispatch(database, routes, clock, tally, wakes::release);
    }

    /** Delivers in the background until it is closed. */
    public void start() {
        rounds.start();
    }

    /** Looks at the outbox at once. Call it after committing messages or a retry. */
    public void wake() {
        woken.set(true);
        wakes.release();
    }

    /** In place of {@link #start}: sends all that is due, on this thread, and says how many attempts it made. */
    public int deliverDue() {
        int attempts = 0;
        for (int started = round(Runnable::run, true); started > 0; started = round(Runnable::run, true)) {
            attempts += started;
        }
        return attempts;
    }

    /** Every destination, by name, with what it is owed. */
    public List<Backlog> health() {
        Map<String, Backlog> health = new TreeMap<>();
        tally.counts().keySet().forEach(name -> health.put(name, new Backlog(name, 0, null, 0, null, null)));
        outbox.backlogs().forEach(backlog -> health.put(backlog.destination(), explained(backlog)));
        return List.copyOf(health.values());
    }

    private Backlog explained(Backlog owed) {
        String name = owed.destination();
        String unknown = "belfry.yaml has no destination named " + name;
        return routes.stream().anyMatch(route -> route.destination().equals(name))
                ? owed
                : new Backlog(name, owed.queued(), owed.oldest(), owed.failed(), unknown, owed.oldest());
    }

    /** False while the state cannot be written, or when for minutes every attempt has failed. */
    public boolean isMakingProgress() {
        Instant now = clock.instant();
        return lastRound.plus(STALLED_AFTER).isAfter(now) && !tally.isStuck(now);
    }

    /** Whether the alert has been paged in some of these incidents, and each such page was rejected. */
    public boolean isRejectedByAll(Alert alert, List<Incident> incidents) {
        var fates = new PageFates(database);
        Set<Deliveries.Fate> found = incidents.stream()
                .filter(incident -> incident.carries(alert))
                .map(incident -> fates.of(incident, alert).orElse(Deliveries.Fate.QUEUED))
                .collect(Collectors.toSet());
        return found.equals(Set.of(Deliveries.Fate.REJECTED));
    }

    /** Whether its latest round started many attempts. */
    public boolean isBusy() {
        return busy;
    }

    /** Gives the sender the next turn at the state, before the caller takes it for a long time. */
    public void awaitRound() {
        if (rounds.isAlive()) {
            var round = new CompletableFuture<Void>();
            awaiting.add(round);
            wake();
            round.completeOnTimeout(null, LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    public Audiences audiences() {
        return audiences;
    }

    /** By destination. */
    public Map<String, AttemptCounts> counts() {
        return tally.counts();
    }

    private int round(Executor executor, boolean everywhere) {
        List<CompletableFuture<Void>> served = new ArrayList<>();
        awaiting.drainTo(served);
        int started = dispatch.round(executor, everywhere);
        served.forEach(round -> round.complete(null));
        busy = started >= MANY;
        lastRound = clock.instant();
        return started;
    }

    private void run() {
        try {
            while (!closing) {
                awaitWake(tryRound());
                if (dispatch.hasFewResults() && !woken.get()) {
                    awaitWake(GATHERING_RESULTS);
                }
            }
            while (!senders.isShutdown() && dispatch.windDown()) {
                awaitWake(LOOK_EVERY);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (StoreException e) {
            LOG.warn("the last messages may be sent again after the restart: {}", e.getMessage());
        }
    }

    /** Says how long to wait for the next. */
    private Duration tryRound() {
        try {
            boolean everywhere = woken.getAndSet(false)
                    || !busy
                    || System.nanoTime() - lookedEverywhereAt > LOOK_DURING_A_FLOOD.toNanos();
            lookedEverywhereAt = everywhere ? System.nanoTime() : lookedEverywhereAt;
            round(senders, everywhere);
            stateIsFailing = false;
            Instant now = clock.instant();
            return dispatch.nextReopening(now)
                    .map(reopening -> Duration.between(now, reopening))
                    .filter(wait -> wait.compareTo(LOOK_EVERY) < 0)
                    .orElse(LOOK_EVERY);
        } catch (RuntimeException e) {
            if (!stateIsFailing) {
                LOG.error("delivery is held up: {}", e instanceof StoreException ? e.getMessage() : e.toString());
            }
            stateIsFailing = true;
            return LOOK_EVERY;
        }
    }

    private void awaitWake(Duration longest) throws InterruptedException {
        if (wakes.tryAcquire(longest.toNanos(), TimeUnit.NANOSECONDS)) {
            wakes.drainPermits();
        }
    }

    /** Waits briefly for the attempts under way. Those that take longer are made again later. */
    @Override
    public void close() {
        closing = true;
        wake();
        try {
            rounds.join(CLOSING_PATIENCE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        senders.shutdown();
        rounds.interrupt();
        routes.forEach(Route::close);
    }
}
