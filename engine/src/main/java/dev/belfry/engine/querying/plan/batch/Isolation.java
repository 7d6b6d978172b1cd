package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.plan.session.Session;
import dev.belfry.engine.querying.plan.session.SharedStatement;
import dev.belfry.engine.querying.plan.session.SourceCache.Lane;
import dev.belfry.engine.querying.plan.session.TableFacts;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.SourceException.Kind;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Keeps one monitor's failure from failing the others in its statement. A shared statement that fails is split until
 * the failing monitor is alone. Monitors that had to be separated stay in different lanes for an hour, and share no
 * statement.
 */
final class Isolation<J extends SharedStatement.Job> {
    private static final Lane COMMON = new Lane(Instant.EPOCH, 0, false);
    private static final AtomicLong NUMBERS = new AtomicLong();
    private static final int MANY = 16;

    private final Session session;
    private final Map<MonitorId, Lane> lanes;
    private final Function<List<J>, List<SharedStatement<J>>> planner;

    private final Queue<Runnable> tasks;

    Isolation(Session session, Function<List<J>, List<SharedStatement<J>>> planner, Queue<Runnable> tasks) {

        this.session = session;
        this.lanes = session.cache().lanes();
        this.planner = planner;
        this.tasks = tasks;
    }

    /** Queues the work of either the slow lanes or the others. */
    void queue(List<J> jobs, boolean slow) {
        Lists.grouped(jobs, this::lane).forEach((lane, together) -> {
            if (lane.slow() == slow) {
                planner.apply(together).forEach(shared -> tasks.add(() -> run(shared)));
            }
        });
    }

    /** Whether it ran as it was, without splitting or failing. */
    private boolean run(SharedStatement<J> shared) {
        List<J> jobs = shared.jobs();
        boolean tried = !session.hasGivenUp();
        try {
            shared.run().run();
            return true;
        } catch (RuntimeException e) {
            if (!tried) {
                jobs.forEach(job -> job.fail(e));
            } else if (jobs.size() == 1 || !session.isWorthSplitting(e)) {
                fail(jobs, e);
            } else if (SourceException.is(e, Kind.LOCKED)) {
                splitByTable(jobs, e);
            } else if (SourceException.is(e, Kind.TIMEOUT, Kind.BUSY)) {
                // Each part may time out again, so there are only a few parts, and they go after all other work.
                tasks.add(() -> split(eighths(jobs), true));
            } else if (jobs.size() < MANY || !failBrokenPieces(jobs)) {
                split(Lists.halves(jobs), true);
            }
            return false;
        }
    }

    private void splitByTable(List<J> jobs, RuntimeException lock) {
        List<List<J>> tables = List.copyOf(
                Lists.grouped(jobs, job -> job.table().which().from()).values());
        if (tables.size() == 1) {
            fail(jobs, lock);
        } else {
            split(
                    Lists.halves(tables).stream()
                            .map(half -> half.stream().flatMap(List::stream).toList())
                            .toList(),
                    false);
        }
    }

    private static <J> List<List<J>> eighths(List<J> jobs) {
        return Lists.chunks(jobs, (jobs.size() + 7) / 8);
    }

    /**
     * A dropped column breaks many monitors at once, and halving would take a statement for each. Checking each
     * distinct piece of their SQL finds them all together. Returns false if no piece is at fault.
     */
    private boolean failBrokenPieces(List<J> jobs) {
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

    /**
     * @param bySize whether to keep the parts apart if each of them succeeds, since the statement then failed for its
     *     size
     */
    private void split(List<List<J>> parts, boolean bySize) {
        boolean allRan = true;
        for (List<J> part : parts) {
            for (SharedStatement<J> shared : planner.apply(part)) {
                allRan &= run(shared);
            }
        }
        if (allRan && bySize) {
            parts.forEach(part -> moveToOwnLane(part, false));
        }
    }

    private void fail(List<J> jobs, RuntimeException failure) {
        if (SourceException.is(failure, Kind.TIMEOUT, Kind.BUSY)) {
            eighths(jobs).forEach(chunk -> moveToOwnLane(chunk, true));
        } else if (SourceException.is(failure, Kind.LOCKED)) {
            moveToOwnLane(jobs, true);
        } else if (!SourceException.is(failure, Kind.UNREACHABLE)) {
            moveToOwnLane(jobs, false);
        }
        for (J job : jobs) {
            job.table().forget();
            job.fail(failure);
        }
    }

    private void moveToOwnLane(List<J> jobs, boolean slow) {
        Lane lane = new Lane(session.at(), NUMBERS.incrementAndGet(), slow);
        jobs.forEach(job -> lanes.put(job.table().monitor().id(), lane));
    }

    private Lane lane(J job) {
        Lane lane = lanes.get(job.table().monitor().id());
        return lane != null && session.trusts(lane.since()) ? lane : COMMON;
    }
}
