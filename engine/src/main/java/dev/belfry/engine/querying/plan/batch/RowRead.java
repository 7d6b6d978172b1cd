package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.session.SharedStatement;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.java.Columns;
import dev.belfry.rules.java.Row;
import dev.belfry.rules.java.RowPredicate;
import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One pass over a table's rows, shared by Java predicates. It fetches only the columns that they name. */
public final class RowRead {
    private static final int MAX_ROWS = 10_000_000;
    private static final int MAX_FILTERS = 16;

    /** Takes the rows that match. A pass that is tried again begins again. */
    public interface Sink {
        void begin();

        void match(Key key, @Nullable Instant time, Supplier<List<@Nullable String>> extras);

        void end(@Nullable RuntimeException failure);
    }

    /** @param latestOf for {@code latest}, what decides which rows are the newest; else null */
    public record Fetched(
            String from,
            @Nullable TimeColumn time,
            ZoneId zone,
            Span span,
            @Nullable String latestOf) {}

    /**
     * @param columns null for all
     * @param extras expressions for the sink
     */
    public record Job(
            Table table,
            Fetched rows,
            RowPredicate predicate,
            @Nullable List<String> columns,
            List<String> extras,
            Sink sink)
            implements SharedStatement.Job {

        @Override
        public void fail(RuntimeException failure) {
            sink.end(failure);
        }

        private String filter() {
            return Objects.requireNonNullElse(table.which().where(), "1 = 1");
        }
    }

    /** Where a job finds its own among the expressions. A place below 0 is none. */
    private record Places(Job job, int filter, List<Integer> keys, List<Integer> extras) {}

    private final List<Job> jobs;
    private final Fetched rows;
    private final List<String> filters;
    private final List<String> expressions = new ArrayList<>();
    private final List<Places> places = new ArrayList<>();
    private final @Nullable RuntimeException[] failures;
    private @Nullable Columns columns;

    private RowRead(List<Job> jobs) {
        this.jobs = jobs;
        this.rows = jobs.get(0).rows();
        this.filters = jobs.stream().map(Job::filter).distinct().toList();
        this.failures = new RuntimeException[jobs.size()];
        expressions.add(rows.time() == null ? "1" : rows.time().sql());
        for (Job job : jobs) {
            int filter = filters.size() == 1 ? -1 : Lists.place(expressions, Sql.flag("(" + job.filter() + ")"));
            places.add(
                    new Places(job, filter, place(expressions, job.table().keys()), place(expressions, job.extras())));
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
                .send(
                        new Statement(sql(), MAX_ROWS, Statement.Purpose.READ, SharedStatement.monitors(jobs)),
                        this::judge);
        for (int i = 0; i < jobs.size(); i++) {
            jobs.get(i).sink().end(failures[i]);
        }
    }

    /** The table's own columns come first, since some databases take {@code *} nowhere else. */
    private String sql() {
        Table table = jobs.get(0).table();
        String named = jobs.stream().anyMatch(job -> job.columns() == null)
                ? "*, "
                : jobs.stream()
                        .flatMap(job -> Objects.requireNonNull(job.columns()).stream())
                        .distinct()
                        .map(name -> table.dialect().syntax().quote(name) + ", ")
                        .collect(Collectors.joining());
        int rank = rows.latestOf() == null ? -1 : Lists.place(expressions, "RANK() " + table.newestFirst());
        List<String> conditions = new ArrayList<>(table.bounds(rows.span()));
        if (jobs.stream().allMatch(job -> job.table().which().where() != null)) {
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
        for (int i = 0; i < places.size(); i++) {
            Places own = places.get(i);
            if (failures[i] == null && (own.filter() < 0 || Sql.integer(result.value(first + own.filter())) == 1)) {
                try {
                    if (own.job().predicate().test(row, own.job().table().at())) {
                        report(own, result, first);
                    }
                } catch (RuntimeException e) {
                    failures[i] = e;
                }
            }
        }
    }

    private void report(Places own, ResultRow result, int first) {
        Object time = result.value(first);
        own.job()
                .sink()
                .match(
                        own.job().table().key(texts(result, first, own.keys())),
                        time == null || rows.time() == null ? null : rows.time().instant(time, rows.span()),
                        () -> texts(result, first, own.extras()));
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
