package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.session.SharedStatement;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.verdict.BadRow;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.java.Columns;
import dev.belfry.rules.java.Row;
import dev.belfry.rules.java.RowPredicate;
import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One pass over a table's rows, shared by Java predicates. It fetches only the columns that they name. */
public final class RowRead {
    private static final int MAX_ROWS = 10_000_000;
    private static final int MAX_FILTERS = 16;

    /** Takes the rows that match. If the statement is retried, {@link #begin} is called again. */
    public interface Sink {
        void begin();

        /** Whether it also takes those that do not match. */
        default boolean takesEveryRow() {
            return false;
        }

        void take(Key key, @Nullable Instant time, boolean matches, Supplier<List<@Nullable String>> extras);

        /** The predicate failed on this row. */
        default void skip(Key key, BadRow row) {}

        void end(@Nullable RuntimeException failure);
    }

    /** @param latestOf for {@code latest}, what decides which rows are the newest; else null */
    public record Fetched(
            String from,
            @Nullable TimeColumn time,
            ZoneId zone,
            List<Span> spans,
            @Nullable String latestOf,
            Statement.Purpose purpose) {}

    /**
     * @param columns null for all
     * @param extras expressions for the sink
     */
    public record Job(
            MonitorTable table,
            Fetched rows,
            String filter,
            RowPredicate predicate,
            @Nullable List<String> columns,
            List<String> extras,
            Sink sink)
            implements SharedStatement.Job {

        @Override
        public void fail(RuntimeException failure) {
            sink.end(failure);
        }
    }

    /**
     * The positions of a job's expressions in the result, and its counts so far. A negative position means that there
     * is none.
     */
    private static final class Progress {
        final Job job;
        final int filter;
        final List<Integer> keys;
        final List<Integer> extras;
        long judged;
        long skipped;

        @Nullable
        RuntimeException lastCause;

        @Nullable
        RuntimeException failure;

        Progress(Job job, int filter, List<Integer> keys, List<Integer> extras) {
            this.job = job;
            this.filter = filter;
            this.keys = keys;
            this.extras = extras;
        }

        /** If the predicate fails on every row, the monitor is broken, and not the rows. */
        void end() {
            job.sink().end(failure == null && judged == 0 && skipped > 1 ? lastCause : failure);
        }
    }

    private final List<Job> jobs;
    private final Fetched rows;
    private final List<String> filters;
    private final List<String> expressions = new ArrayList<>();
    private final List<Progress> progress = new ArrayList<>();
    private final Span span;
    private @Nullable Columns columns;

    private RowRead(List<Job> jobs) {
        this.jobs = jobs;
        this.rows = jobs.get(0).rows();
        this.filters = jobs.stream().map(Job::filter).distinct().toList();
        this.span = rows.spans().stream().reduce(Span::hull).orElseThrow();
        expressions.add(rows.time() == null ? "1" : rows.time().sql());
        for (Job job : jobs) {
            int filter = filters.size() == 1 ? -1 : Lists.place(expressions, Sql.flag("(" + job.filter() + ")"));
            progress.add(new Progress(
                    job, filter, place(expressions, job.table().keys()), place(expressions, job.extras())));
        }
    }

    static List<SharedStatement<Job>> plan(List<Job> jobs) {
        return Lists.grouped(jobs, Job::rows).values().stream()
                .flatMap(alike ->
                        Lists.chunks(
                                List.copyOf(Lists.grouped(alike, Job::filter).values()), MAX_FILTERS)
                                .stream())
                .map(chunk -> chunk.stream().flatMap(List::stream).toList())
                .map(together -> new SharedStatement<>(together, () -> new RowRead(together).run()))
                .toList();
    }

    private static List<Integer> place(List<String> expressions, List<String> wanted) {
        return wanted.stream().map(sql -> Lists.place(expressions, sql)).toList();
    }

    private void run() {
        jobs.forEach(job -> job.sink().begin());
        jobs.get(0)
                .table()
                .session()
                .send(new Statement(sql(), MAX_ROWS, rows.purpose(), SharedStatement.monitors(jobs)), this::judge);
        progress.forEach(Progress::end);
    }

    /** The table's own columns come first, since some databases take {@code *} nowhere else. */
    private String sql() {
        MonitorTable table = jobs.get(0).table();
        String named = jobs.stream().anyMatch(job -> job.columns() == null)
                ? "*, "
                : jobs.stream()
                        .flatMap(job -> Objects.requireNonNull(job.columns()).stream())
                        .distinct()
                        .map(name -> table.dialect().syntax().quote(name) + ", ")
                        .collect(Collectors.joining());
        int rank = rows.latestOf() == null ? -1 : Lists.place(expressions, "RANK() " + table.newestFirst());
        List<String> conditions = new ArrayList<>(table.bounds(rows.spans()));
        if (!filters.contains(Sql.allOf(List.of()))) {
            conditions.add(Sql.anyOf(filters));
        }
        String select = "SELECT " + named + Sql.aliased(expressions) + "\nFROM " + rows.from() + Sql.where(conditions);
        return rank < 0 ? select : "SELECT * FROM (" + select + ") ranked WHERE " + Sql.alias(rank) + " = 1";
    }

    private void judge(ResultRow result) {
        int first = result.columns().size() - expressions.size();
        if (columns == null) {
            columns = new Columns(result.columns().subList(0, first).stream()
                    .map(Column::name)
                    .toList());
        }
        Row row = columns.row(i -> zoned(result.value(i)));
        for (Progress own : progress) {
            if (own.failure == null && (own.filter < 0 || Sql.integer(result.value(first + own.filter)) == 1)) {
                try {
                    judge(own, row, result, first);
                } catch (RuntimeException e) {
                    own.failure = e;
                }
            }
        }
    }

    private void judge(Progress own, Row row, ResultRow result, int first) {
        Job job = own.job;
        boolean matches;
        try {
            matches = job.predicate().test(row, now(job, result, first));
            own.judged++;
        } catch (RuntimeException e) {
            Instant time = time(result, first);
            if (time == null) {
                throw e;
            }
            own.skipped++;
            own.lastCause = e;
            job.sink()
                    .skip(
                            key(own, result, first),
                            new BadRow(time, Objects.requireNonNullElse(e.getMessage(), e.toString())));
            return;
        }
        if (matches || job.sink().takesEveryRow()) {
            job.sink()
                    .take(
                            key(own, result, first),
                            time(result, first),
                            matches,
                            () -> texts(result, first, own.extras));
        }
    }

    /** A late row gets the {@code now} of the run that would have seen it on time. */
    private Instant now(Job job, ResultRow result, int first) {
        Instant at = job.table().at();
        Instant time = rows.purpose().looksAgain() ? time(result, first) : null;
        return time == null
                ? at
                : Collections.min(List.of(at, job.table().monitor().schedule().next(time)));
    }

    private Key key(Progress own, ResultRow result, int first) {
        return own.job.table().key(texts(result, first, own.keys));
    }

    private @Nullable Instant time(ResultRow result, int first) {
        Object time = result.value(first);
        return time == null || rows.time() == null ? null : rows.time().instant(time, span);
    }

    private @Nullable Object zoned(@Nullable Object value) {
        return value instanceof LocalDateTime clock ? clock.atZone(rows.zone()).toInstant() : value;
    }

    private static List<@Nullable String> texts(ResultRow result, int first, List<Integer> places) {
        List<@Nullable String> texts = new ArrayList<>(places.size());
        for (int place : places) {
            texts.add(result.text(first + place));
        }
        return texts;
    }
}
