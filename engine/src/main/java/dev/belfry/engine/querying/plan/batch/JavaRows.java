package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.plan.cells.Cells;
import dev.belfry.engine.querying.plan.cells.RegularGrid;
import dev.belfry.engine.querying.plan.cells.TimeGrid;
import dev.belfry.engine.querying.plan.measure.Merging;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.BadRows;
import dev.belfry.engine.querying.plan.session.KeyMemory;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.verdict.BadRow;
import dev.belfry.rules.java.Columns;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.java.PredicateException;
import dev.belfry.rules.java.Row;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes the jobs of Java predicates, whose rows are fetched and aggregated here. */
public record JavaRows(JavaPredicates java) {
    private static final Pattern NOW = Pattern.compile("\\bnow\\b");

    public static boolean readsClock(@Nullable JavaCode code) {
        return code != null
                && !(code instanceof JavaCode.Expression expression
                        && !NOW.matcher(expression.source()).find());
    }

    RowRead.Job job(Aggregation rows, List<String> extras, RowRead.Sink sink) {
        MonitorTable table = rows.table();
        Criterion what = table.monitor().what();
        JavaCode code = Objects.requireNonNull(what.code());
        String filter =
                Sql.allOf(BadRows.avoiding(table, rows.filter(), rows.spans()).conditions());
        boolean ranked = what.latest() && rows.grid().equals(TimeGrid.Whole.SPAN);
        RowRead.Fetched fetched = new RowRead.Fetched(
                table.from(rows.span()),
                table.timeIfAny(),
                table.which().zone(),
                rows.spans(),
                ranked ? filter + table.keys() : null,
                rows.purpose());
        return new RowRead.Job(table, fetched, filter, java.load(code), columns(table, code), extras, sink);
    }

    /**
     * Counts in Java what SQL would. For {@code TOTALS}, the measures are the number of matching rows and the time of
     * the newest. For {@code NEWEST}, they are three times: of the newest row, of the newest that matches, and of the
     * newest on which the predicate fails.
     */
    RowRead.Job counting(Aggregation rows, Consumer<Cells> answer, Consumer<RuntimeException> failure) {
        return job(rows, List.of(), new Counting(rows, answer, failure));
    }

    /** The columns that the code reads, as the table spells them. Null if it needs all. */
    private @Nullable List<String> columns(MonitorTable table, JavaCode code) {
        Optional<Set<String>> named = java.columns(code);
        List<String> all = named.isEmpty()
                ? List.of()
                : table.session().facts().columns(table.monitor()).stream()
                        .map(Column::name)
                        .toList();
        if (all.isEmpty()) {
            return null;
        }
        Row names = new Columns(all).row(all::get);
        try {
            return named.orElseThrow().stream().map(names::text).sorted().toList();
        } catch (PredicateException e) {
            table.forget();
            throw e;
        }
    }

    private static final class MatchCount {
        long matches;

        @Nullable
        Instant newest;

        @Nullable
        Instant matched;

        @Nullable
        Instant failed;
    }

    private static final class Counting implements RowRead.Sink {
        private final Aggregation rows;
        private final Consumer<Cells> answer;
        private final Consumer<RuntimeException> failure;
        private final boolean newest;
        private final Map<Key, Map<Long, MatchCount>> tallies = new LinkedHashMap<>();
        private KeyMemory keyMemory = new KeyMemory();

        Counting(Aggregation rows, Consumer<Cells> answer, Consumer<RuntimeException> failure) {
            this.rows = rows;
            this.answer = answer;
            this.failure = failure;
            this.newest = rows.kind() == Aggregation.Kind.NEWEST;
        }

        @Override
        public void begin() {
            tallies.clear();
            keyMemory = new KeyMemory();
        }

        @Override
        public boolean takesEveryRow() {
            return newest;
        }

        @Override
        public void take(Key key, @Nullable Instant time, boolean matches, Supplier<List<@Nullable String>> extras) {
            MatchCount tally = tally(key, time);
            if (matches) {
                tally.matches++;
                tally.matched = (Instant) Merging.merged("max", tally.matched, time);
            }
        }

        @Override
        public void skip(Key key, BadRow row) {
            BadRows.of(rows.table()).add(row);
            if (newest) {
                MatchCount tally = tally(key, row.time());
                tally.failed = (Instant) Merging.merged("max", tally.failed, row.time());
            }
        }

        private MatchCount tally(Key key, @Nullable Instant time) {
            long bucket = rows.grid() instanceof RegularGrid grid ? grid.bucket(Objects.requireNonNull(time)) : 0;
            MatchCount tally = tallies.computeIfAbsent(key, first -> {
                        keyMemory.add(first.values());
                        return new HashMap<>();
                    })
                    .computeIfAbsent(bucket, unused -> new MatchCount());
            WatchedKeys.requireFewEnough(tallies.size());
            tally.newest = (Instant) Merging.merged("max", tally.newest, time);
            return tally;
        }

        @Override
        public void end(@Nullable RuntimeException cause) {
            if (cause != null) {
                failure.accept(cause);
                return;
            }
            Cells.Builder cells = new Cells.Builder(newest ? 3 : 2);
            tallies.forEach((key, buckets) -> buckets.forEach((bucket, tally) -> cells.add(
                    key,
                    bucket,
                    (newest
                                    ? Arrays.<@Nullable Object>asList(tally.newest, tally.matched, tally.failed)
                                    : Arrays.<@Nullable Object>asList(BigDecimal.valueOf(tally.matches), tally.matched))
                            ::get)));
            MonitorTable table = rows.table();
            answer.accept(cells.build(
                    rows.grid()
                            .buckets(table.timeIfAny(), rows.span(), table.dialect())
                            .start(),
                    List.of()));
        }
    }
}
