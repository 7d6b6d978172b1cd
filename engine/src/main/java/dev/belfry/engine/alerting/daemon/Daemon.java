package dev.belfry.engine.alerting.daemon;

import dev.belfry.engine.alerting.daemon.health.Heartbeat;
import dev.belfry.engine.alerting.daemon.replies.ReplyListeners;
import dev.belfry.engine.alerting.daemon.rules.ActiveRules;
import dev.belfry.engine.alerting.daemon.rules.RuleWatcher;
import dev.belfry.engine.alerting.delivery.Destinations;
import dev.belfry.engine.alerting.schedule.Scheduler;
import dev.belfry.engine.alerting.schedule.Slot;
import dev.belfry.engine.support.DaemonThreads;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.chart.Charts;
import dev.belfry.rules.config.Action;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.ProblemsException;
import dev.belfry.rules.read.RuleFiles;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs an {@link Engine} on the real clock. */
public final class Daemon implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
    private static final int ACTIONS_AT_ONCE = 8;
    private static final int CHORES = 6;
    private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(1);

    private final Config config;
    private final ExecutorService rechecks = Executors.newCachedThreadPool(new DaemonThreads("recheck"));
    private final ExecutorService actions = Executors.newFixedThreadPool(ACTIONS_AT_ONCE, new DaemonThreads("action"));
    private final ScheduledExecutorService chores =
            Executors.newScheduledThreadPool(CHORES, new DaemonThreads("chore"));
    private final Engine engine;
    private final Scheduler scheduler;
    private final RuleWatcher watcher;
    private final ReplyListeners replies;
    private volatile Charts charts = Charts.NONE;
    private Set<Slot> scheduled = Set.of();

    /** @throws ProblemsException if the configuration lacks something that a daemon needs */
    public Daemon(Config config) {
        requireComplete(config);
        this.config = config;
        this.engine =
                new Engine(config, Clock.tickMillis(ZoneOffset.UTC), this::open, new Engine.Workers(rechecks, actions));
        this.replies = engine.newReplyListeners();
        this.scheduler = new Scheduler(engine.store().database(), engine::run);
        this.watcher = new RuleWatcher(config.rules(), this::load);
    }

    /** Every variable must be set now, and not found missing at the first page. */
    public static void requireComplete(Config config) {
        List<Deferred<?>> parts = new ArrayList<>(List.of(config.state(), config.web()));
        Optional.ofNullable(config.heartbeat()).ifPresent(parts::add);
        config.sources().values().forEach(source -> parts.add(source.connection()));
        config.destinations().values().forEach(destination -> parts.add(destination.settings()));
        config.teams()
                .values()
                .forEach(team -> Optional.ofNullable(team.token()).ifPresent(parts::add));
        config.actions().values().forEach(action -> {
            if (action instanceof Action.Http http) {
                parts.add(http.webhook());
            }
        });
        List<Problem> unset =
                parts.stream().flatMap(part -> part.unset().stream()).distinct().toList();
        if (!unset.isEmpty()) {
            throw new ProblemsException(unset);
        }
    }

    public void start() {
        engine.sender().start();
        replies.start();
        watcher.loadNow();
        tick();
        scheduler.start();
        every(Duration.ofMillis(200), this::tick);
        every(Duration.ofMillis(750), watcher::look);
        every(Duration.ofSeconds(5), engine::inspect);
        every(Duration.ofSeconds(30), engine::sumUpHistory);
        repeat(Duration.ofMinutes(1), Duration.ofHours(1), engine::prune);
        Deferred<Secret> url = config.heartbeat();
        if (url != null) {
            repeat(
                    Duration.ofSeconds(2),
                    Duration.ofSeconds(30),
                    new Heartbeat(url.get(), engine.health()::standstill)::beat);
        }
    }

    /** Reads the rule files again without waiting for them to be still. */
    public void reload() {
        engine.guarded(watcher::loadNow);
    }

    public Engine engine() {
        return engine;
    }

    public long missedRuns() {
        return scheduler.missedRuns();
    }

    /** Pages go without charts until this is called. */
    public void attach(Charts pageCharts) {
        charts = pageCharts;
    }

    private Notifier open(DestinationConfig destination) {
        return Destinations.open(
                destination, page -> charts.of(page), key -> replies.isResolved(destination.name(), key));
    }

    private void load(RuleFiles files) {
        engine.load(files);
        ActiveRules activeRules = engine.inForce();
        LOG.info(
                "rules in force from {}: {}{}",
                config.rules(),
                Words.count(activeRules.monitorIndex().all().size(), "monitor"),
                activeRules.awaited().isEmpty()
                        ? ""
                        : ", and " + activeRules.awaited().size() + " whose for_each rows are yet to be read");
    }

    private void tick() {
        engine.tick();
        Set<Slot> slots = engine.inForce().slots();
        if (!slots.equals(scheduled)) {
            scheduler.reconcile(slots);
            scheduled = slots;
        }
    }

    private void every(Duration period, Runnable chore) {
        repeat(period, period, chore);
    }

    private void repeat(Duration first, Duration period, Runnable chore) {
        Runnable unfailing = () -> {
            try {
                engine.guarded(chore);
            } catch (RuntimeException e) {
                LOG.error("a recurring task failed, and will be tried again", e);
            }
        };
        var unused =
                chores.scheduleWithFixedDelay(unfailing, first.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Work that is cut short here is either stored whole, or is done again after the next start. */
    @Override
    public void close() {
        replies.close();
        finish(chores);
        scheduler.close();
        // The actions come last, since what ends before them may start one.
        finish(rechecks);
        finish(actions);
        engine.close();
    }

    private static void finish(ExecutorService workers) {
        workers.shutdown();
        try {
            workers.awaitTermination(CLOSING_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
