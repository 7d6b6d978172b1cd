package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.Session;
import dev.belfry.engine.support.DaemonThreads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One round's work on one source. Readers add to it, and then all of it runs. */
public final class Batch {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(new DaemonThreads("read"));

    private final Session session;
    private final SourceCache cache;
    private final List<Aggregation> aggregations = Collections.synchronizedList(new ArrayList<>());
    private final List<RowRead.Job> rowJobs = new ArrayList<>();
    private final List<Runnable> lone = new ArrayList<>();

    public Batch(Session session, SourceCache cache) {
        this.session = session;
        this.cache = cache;
    }

    /** Answers a request by statements of its own, perhaps on another thread. */
    public <R> void alone(Request<?, R> request, Supplier<R> work) {
        lone.add(() -> request.answerWith(work));
    }

    /** An answer may add a further aggregation, which runs after all the others. */
    public void add(Aggregation aggregation) {
        aggregations.add(aggregation);
    }

    public void add(RowRead.Job job) {
        rowJobs.add(job);
    }

    public void run() {
        cache.windows().sweep(session);
        do {
            runAll(tasks());
        } while (!aggregations.isEmpty());
    }

    private Queue<Runnable> tasks() {
        Isolation<Aggregation> aggregates =
                new Isolation<>(session, cache.lanes(), new ScanStatements(session, cache.windows())::plan);
        Isolation<RowRead.Job> rows = new Isolation<>(session, cache.lanes(), RowRead::plan);
        Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
        tasks.addAll(aggregates.tasks(aggregations, false));
        tasks.addAll(rows.tasks(rowJobs, false));
        tasks.addAll(lone);
        tasks.addAll(aggregates.tasks(aggregations, true));
        tasks.addAll(rows.tasks(rowJobs, true));
        Stream.of(aggregations, rowJobs, lone).forEach(List::clear);
        return tasks;
    }

    private void runAll(Queue<Runnable> tasks) {

        List<CompletableFuture<Void>> others = IntStream.range(1, Math.min(session.parallelism(), tasks.size()))
                .mapToObj(unused -> CompletableFuture.runAsync(() -> drain(tasks), THREADS))
                .toList();
        drain(tasks);
        others.forEach(CompletableFuture::join);
    }

    private static void drain(Queue<Runnable> tasks) {
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
        }
    }
}
