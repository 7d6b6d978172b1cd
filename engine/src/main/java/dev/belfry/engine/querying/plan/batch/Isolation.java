package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.plan.session.Session;
import dev.belfry.engine.querying.plan.session.SharedStatement;
import dev.belfry.engine.querying.plan.session.TableFacts;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.LruCache;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Keeps one monitor's fault from its neighbours. A shared statement that fails is halved until the fault stands alone,
 * and for an hour the monitors that had to be parted stay in different lanes, which share nothing.
 */
final class Isolation<J extends SharedStatement.Job> {
    private static final Lane COMMON = new Lane(Instant.EPOCH, 0, false);
    private static final AtomicLong NUMBERS = new AtomicLong();
    private static final int MANY = 16;

    /** @param slow it goes last, so that its timeouts cannot use up the patience that others need */
    record Lane(Instant since, long number, boolean slow) {}

    private final Session session;
    private final LruCache<MonitorId, Lane> lanes;
    private final Function<List<J>, List<SharedStatement<J>>> planner;

    Isolation(Session session, LruCache<MonitorId, Lane> lanes, Function<List<J>, List<SharedStatement<J>>> planner) {
        this.session = session;
        this.lanes = lanes;
        this.planner = planner;
    }

    /** The work of either the slow lanes or the others. */
    List<Runnable> tasks(List<J> jobs, boolean slow) {
        List<Runnable> tasks = new ArrayList<>();
        Lists.grouped(jobs, this::lane).forEach((lane, together) -> {
            if (lane.slow() == slow) {
                planner.apply(together).forEach(shared -> tasks.add(() -> run(shared)));
            }
        });
        return tasks;
    }

    /** Whether it ran as it was, without halving or failing. */
    private boolean run(SharedStatement<J> shared) {
        List<J> jobs = shared.jobs();
        try {
            shared.run().run();
            return true;
        } catch (RuntimeException e) {
            if (!SharedStatement.isWorthHalving(e) || jobs.size() == 1) {
                fail(jobs, e);
            } else if (jobs.size() < MANY || !sift(jobs)) {
                halve(jobs);
            }
            return false;
        }
    }

    /**
     * A dropped column breaks many monitors at once, and halving would try each of them. Asking about each distinct
     * piece of SQL finds them all. False if that finds none.
     */
    private boolean sift(List<J> jobs) {
        TableFacts facts = session.facts();
        facts.learn(jobs.stream().flatMap(Isolation::probes).toList());
        Map<Optional<RuntimeException>, List<J>> byFailure = Lists.grouped(
                jobs,
                job -> probes(job)
                        .flatMap(probe -> Stream.ofNullable(facts.failure(probe)))
                        .findFirst());
        if (byFailure.keySet().stream().noneMatch(Optional::isPresent)) {
            return false;
        }
        byFailure.forEach((failure, alike) -> failure.ifPresentOrElse(
                cause -> fail(alike, cause), () -> planner.apply(alike).forEach(this::run)));
        return true;
    }

    private static Stream<TableFacts.Probe> probes(SharedStatement.Job job) {
        return job.pieces().stream()
                .map(piece -> new TableFacts.Probe(job.table().monitor(), piece));
    }

    private void halve(List<J> jobs) {
        List<List<J>> halves = Lists.halves(jobs);
        boolean bothRan = true;
        for (List<J> half : halves) {
            for (SharedStatement<J> shared : planner.apply(half)) {
                bothRan &= run(shared);
            }
        }
        // No single monitor caused this, so all in the statement fail.
        if (bothRan) {
            halves.forEach(half -> part(half, false));
        }
    }

    private void fail(List<J> jobs, RuntimeException failure) {
        for (J job : jobs) {
            job.table().forget();
            job.fail(failure);
        }
        if (SharedStatement.isWorthHalving(failure)) {
            part(jobs, false);
        } else if (((SourceException) failure).kind() == SourceException.Kind.TIMEOUT) {
            // Halving now would spend the timeout again and again, so the next evaluation tries smaller parts.
            Lists.chunks(jobs, Math.max(1, jobs.size() / 8)).forEach(chunk -> part(chunk, true));
        }
    }

    private void part(List<J> jobs, boolean slow) {
        Lane lane = new Lane(session.at(), NUMBERS.incrementAndGet(), slow);
        jobs.forEach(job -> lanes.put(job.table().monitor().id(), lane));
    }

    private Lane lane(J job) {
        Lane lane = lanes.get(job.table().monitor().id());
        return lane != null && session.trusts(lane.since()) ? lane : COMMON;
    }
}
