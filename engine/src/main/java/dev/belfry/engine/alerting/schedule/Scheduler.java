package dev.belfry.engine.alerting.schedule;

import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.support.DaemonThreads;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.impl.DefaultThreadExecutor;
import org.quartz.impl.DirectSchedulerFactory;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.simpl.RAMJobStore;
import org.quartz.spi.JobStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs each slot at its instants. A slot never overlaps itself and never delays another. After an overrun or downtime
 * it runs once, for the latest instant that it missed. When a node dies, another repeats what it was running.
 */
public final class Scheduler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);
    private static final Duration LOOK_AHEAD = Duration.ofSeconds(1);
    private static final Duration REPAIR_EVERY = Duration.ofSeconds(10);
    private static final Duration ABANDONED_AFTER = Duration.ofDays(1);
    private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(3);

    private final BiConsumer<Slot, Instant> work;
    private final boolean clustered;
    private final RunThreads threads = new RunThreads();
    private final ScheduledExecutorService repairs =
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("schedule"));
    private final AtomicLong missedRuns = new AtomicLong();
    private final org.quartz.Scheduler quartz;
    private volatile Map<String, Slot> slots = Map.of();
    private Instant lastUpdate = Instant.MAX;
    private boolean failing;

    /** @param work gets the slot and its scheduled instant, which has always passed */
    public Scheduler(StateDatabase database, BiConsumer<Slot, Instant> work) {
        this.work = work;
        this.clustered = database.isShared();
        String node = UUID.randomUUID().toString();
        JobStore store = database.cluster()
                .<JobStore>map(state -> new ClusterStore(node, state, () -> slots.keySet()))
                .orElseGet(RAMJobStore::new);
        try {
            quartz = create(node, store, threads);
            quartz.setJobFactory((fired, scheduler) -> new SlotJob());
        } catch (SchedulerException e) {
            throw new IllegalStateException("cannot set up the scheduler: " + e.getMessage(), e);
        }
    }

    private static org.quartz.Scheduler create(String node, JobStore store, RunThreads threads)
            throws SchedulerException {
        DirectSchedulerFactory factory = DirectSchedulerFactory.getInstance();
        long lookAhead = LOOK_AHEAD.toMillis();
        factory.createScheduler(
                node,
                node,
                threads,
                new DefaultThreadExecutor(),
                store,
                Map.of(),
                null,
                0,
                lookAhead,
                lookAhead,
                false,
                null,
                RunThreads.BATCH,
                0,
                true);
        return factory.getScheduler(node);
    }

    public void start() {
        try {
            quartz.start();
        } catch (SchedulerException e) {
            throw new IllegalStateException("cannot start the scheduler: " + e.getMessage(), e);
        }
        long period = REPAIR_EVERY.toMillis();
        var unused = repairs.scheduleWithFixedDelay(this::updateTriggers, period, period, TimeUnit.MILLISECONDS);
    }

    /**
     * Makes these the slots of this node, and leaves the unchanged ones alone. While the state cannot be reached, the
     * change is remembered and made later.
     */
    public void reconcile(Set<Slot> wanted) {
        slots = wanted.stream().collect(Collectors.toUnmodifiableMap(Slot::name, slot -> slot));
        updateTriggers();
    }

    /** How many scheduled instants this node passed over, after an overrun or downtime. */
    public long missedRuns() {
        return missedRuns.get();
    }

    private synchronized void updateTriggers() {
        try {
            Map<String, Slot> missing = new HashMap<>(slots);
            for (JobKey stored : quartz.getJobKeys(GroupMatcher.anyJobGroup())) {
                if (missing.remove(stored.getName()) == null && isAbandoned(stored.getName())) {
                    quartz.deleteJob(stored);
                }
            }
            for (Slot slot : missing.values()) {
                add(slot);
            }
            Instant now = Instant.now();
            if (now.isBefore(lastUpdate)) {
                pullBack(now);
            }
            lastUpdate = now;
            failing = false;
        } catch (SchedulerException e) {
            if (!failing) {
                LOG.warn("cannot update the schedules, and will try again: {}", e.getMessage());
            }
            failing = true;
        }
    }

    /** After the clock was put back, now or while no node ran, a slot would wait for it to catch up. */
    private void pullBack(Instant now) throws SchedulerException {
        for (Slot slot : slots.values()) {
            SlotTrigger fresh = triggerOf(slot);
            Trigger stored = quartz.getTrigger(fresh.getKey());
            if (stored != null
                    && stored.getNextFireTime()
                            .toInstant()
                            .isAfter(slot.schedule().next(now.plus(REPAIR_EVERY)))) {
                quartz.rescheduleJob(fresh.getKey(), fresh);
            }
        }
    }

    private static SlotTrigger triggerOf(Slot slot) {
        SlotTrigger trigger = new SlotTrigger(slot.schedule(), Instant.now());
        trigger.setKey(TriggerKey.triggerKey(slot.name()));
        return trigger;
    }

    /** In a cluster another node may hold the slot, and then its trigger keeps moving. */
    private boolean isAbandoned(String slot) throws SchedulerException {
        if (!clustered) {
            return true;
        }
        Trigger trigger = quartz.getTrigger(TriggerKey.triggerKey(slot));
        return trigger != null
                && trigger.getNextFireTime().toInstant().plus(ABANDONED_AFTER).isBefore(Instant.now());
    }

    private void add(Slot slot) throws SchedulerException {

        try {
            quartz.scheduleJob(
                    JobBuilder.newJob(SlotJob.class)
                            .withIdentity(slot.name())
                            .requestRecovery()
                            .build(),
                    triggerOf(slot));
        } catch (ObjectAlreadyExistsException e) {
            LOG.debug("another node has just added {}", slot.name());
        }
    }

    /** Starts nothing more, and waits briefly for what is running. */
    @Override
    public void close() {
        repairs.shutdownNow();
        try {
            quartz.standby();
            if (!threads.awaitIdle(CLOSING_PATIENCE)) {
                LOG.warn("stopping while evaluations are still running");
            }
            quartz.shutdown(false);
        } catch (SchedulerException e) {
            LOG.warn("cannot stop the scheduler cleanly: {}", e.getMessage());
        }
    }

    @DisallowConcurrentExecution
    private final class SlotJob implements Job {
        @Override
        public void execute(JobExecutionContext firing) {
            Slot slot = slots.get(firing.getJobDetail().getKey().getName());
            if (slot == null) {
                return;
            }
            try {
                work.accept(slot, awaitInstant(slot, firing));
            } catch (RuntimeException e) {
                LOG.error("the run of {} failed", slot.name(), e);
            }
        }

        private Instant awaitInstant(Slot slot, JobExecutionContext firing) {
            if (!(firing.getTrigger() instanceof SlotTrigger trigger)) {
                return slot.schedule().latest(Instant.now());
            }
            missedRuns.addAndGet(trigger.missed());
            Instant at = firing.getScheduledFireTime().toInstant();
            // Quartz fires up to 2 ms early, when the last rows of a window may not have been written.
            for (Instant now = Instant.now(); now.isBefore(at); now = Instant.now()) {
                if (now.plus(LOOK_AHEAD).isBefore(at)) {
                    return slot.schedule().latest(now); // The clock has just been put back.
                }
                LockSupport.parkNanos(Duration.between(now, at).toNanos());
            }
            return at;
        }
    }
}
