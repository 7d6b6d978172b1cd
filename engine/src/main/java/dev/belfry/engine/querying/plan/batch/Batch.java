package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.cells.Cells;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.scan.Read;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.session.Session;
import dev.belfry.engine.support.DaemonThreads;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The reads of one round on one source. Readers add to it, and then it is run. Handling a result may add further reads.
 */
public final class Batch {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(new DaemonThreads("read"));

    /** A search for bad rows takes dozens of statements, so any further ones wait for the next evaluation. */
    private static final int MAX_SEARCHES = 5;

    private final Session session;

    private final JavaRows javaRows;
    private final List<Read> reads = Collections.synchronizedList(new ArrayList<>());
    private final List<RowRead.Job> rowJobs = Collections.synchronizedList(new ArrayList<>());
    private final List<Runnable> lone = Collections.synchronizedList(new ArrayList<>());
    private final Map<Object, Object> shared = new ConcurrentHashMap<>();
    private final AtomicInteger searches = new AtomicInteger(MAX_SEARCHES);

    public Batch(Session session, JavaRows javaRows) {
        this.session = session;
        this.javaRows = javaRows;
    }

    /** Reads one aggregation at once, apart from the batch. It may be of another session. */
    public Cells readNow(Aggregation aggregation) {
        List<Cells> read = new ArrayList<>();
        Batch own = new Batch(aggregation.table().session(), javaRows);
        own.add(aggregation, null, read::add, failure -> {
            throw failure;
        });
        own.run();
        return read.get(0);
    }

    /** Computes a value once for all the readers that ask under the same name. */
    @SuppressWarnings("unchecked") // equal names stand for the same kind of result
    public <T> T once(Object name, Supplier<T> work) {
        return (T) shared.computeIfAbsent(name, unused -> work.get());
    }

    /** Answers a request by statements of its own, perhaps on another thread. */
    public <R> void alone(Request<?, R> request, Supplier<R> work) {
        lone.add(() -> request.answerWith(work));
    }

    /**
     * Reads an aggregation, in a shared scan if possible. If some rows make it fail, it is read again without them.
     *
     * @param enough as for a {@link Read}
     */
    public void add(
            Aggregation aggregation,
            @Nullable Instant enough,
            Consumer<Cells> answer,
            Consumer<RuntimeException> failure) {
        queue(aggregation, enough, answer, cause -> {
            if (new BadRowSearch(aggregation).leavesOutMore(cause, searches)) {
                queue(aggregation, enough, answer, failure);
            } else {
                failure.accept(cause);
            }
        });
    }

    /** Hands over the rows of a span that the monitor's Java matches, each with the values of some expressions. */
    public void addMatches(MonitorTable table, Span span, List<String> extras, RowRead.Sink sink) {
        rowJobs.add(javaRows.job(
                Aggregation.of(table, Aggregation.Kind.TOTALS, span, table.sql().where()), extras, sink));
    }

    private void queue(
            Aggregation aggregation,
            @Nullable Instant enough,
            Consumer<Cells> answer,
            Consumer<RuntimeException> failure) {
        try {
            if (aggregation.table().monitor().what().code() == null) {
                reads.add(Read.of(aggregation, enough, answer, failure));
            } else {
                rowJobs.add(javaRows.counting(aggregation, answer, failure));
            }
        } catch (RuntimeException e) {
            failure.accept(e);
        }
    }

    public void run() {
        while (!reads.isEmpty() || !rowJobs.isEmpty() || !lone.isEmpty()) {
            runAll(tasks());
        }
    }

    private Queue<Runnable> tasks() {
        Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
        Isolation<Read> aggregates = new Isolation<>(session, new ScanStatements(session)::plan, tasks);
        Isolation<RowRead.Job> rows = new Isolation<>(session, RowRead::plan, tasks);
        aggregates.queue(reads, false);
        rows.queue(rowJobs, false);
        tasks.addAll(lone);
        aggregates.queue(reads, true);
        rows.queue(rowJobs, true);
        Stream.of(reads, rowJobs, lone).forEach(List::clear);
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
