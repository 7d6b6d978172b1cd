package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.batch.RowRead;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Named;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reads the rows of {@code show}. A page matters more than its samples, so a failure here only leaves them out. */
final class Samples {
    private static final int PER_KEY = 5;
    private static final int LONGEST_CELL = 1_000;
    private static final String TITLE = "Sample rows";

    private record Sample(Instant time, List<@Nullable String> cells) {}

    private Samples() {}

    static void read(Request<Need.Samples, Map<Key, Evidence.Table>> request, MonitorTable table, Batch batch) {
        Collector collector = new Collector(request);
        Span span = table.window(request.need().span());
        List<String> shown =
                table.monitor().wording().show().stream().map(Named::sql).toList();
        if (table.monitor().what().code() != null) {
            batch.addMatches(table, span, shown, collector);
        } else {
            batch.alone(request, () -> {
                try {
                    int keys = table.keys().size();
                    table.query(
                            sql(table, span, request.need().keys(), shown),
                            WatchedKeys.MAX_KEYS,
                            row -> collector.take(
                                    table.key(row, 0), null, true, () -> Sql.texts(row, keys, shown.size())));
                    return collector.tables(null);
                } catch (RuntimeException e) {
                    return collector.tables(e);
                }
            });
        }
    }

    private static String sql(MonitorTable table, Span span, List<Key> keys, List<String> shown) {
        List<String> conditions = new ArrayList<>();
        if (!table.keys().isEmpty()) {
            conditions.add(
                    Sql.anyOf(keys.stream().map(key -> equalTo(table, key)).toList()));
        }
        Optional.ofNullable(table.monitor().what().condition()).ifPresent(conditions::add);
        int rows = table.monitor().what().latest() ? 1 : PER_KEY;
        List<String> selected = new ArrayList<>(table.keys());
        selected.addAll(shown);
        String number = Sql.alias(selected.size());
        selected.add("ROW_NUMBER() " + table.newestFirst());
        return "SELECT * FROM (SELECT %s\n%s) numbered\nWHERE %3$s <= %4$s ORDER BY %3$s"
                .formatted(Sql.aliased(selected), table.rows(span, conditions.toArray(String[]::new)), number, rows);
    }

    private static String equalTo(MonitorTable table, Key key) {
        StringJoiner all = new StringJoiner(" AND ");
        for (int i = 0; i < key.values().size(); i++) {
            String sql = table.keys().get(i);
            String value = key.values().get(i);
            all.add(
                    value == null
                            ? "(" + sql + ") IS NULL"
                            : "(" + sql + ") = "
                                    + table.dialect().literal(ExpectedKeys.typed(value, table.describe(sql))));
        }
        return all.toString();
    }

    /** Keeps each wanted key's newest rows. */
    private static final class Collector implements RowRead.Sink {
        private final Request<Need.Samples, Map<Key, Evidence.Table>> request;
        private final Map<Key, List<Sample>> samples = new HashMap<>();

        Collector(Request<Need.Samples, Map<Key, Evidence.Table>> request) {
            this.request = request;
            request.need().keys().forEach(key -> samples.put(key, new ArrayList<>()));
        }

        @Override
        public void begin() {
            samples.values().forEach(List::clear);
        }

        @Override
        public void take(Key key, @Nullable Instant time, boolean matches, Supplier<List<@Nullable String>> extras) {
            List<Sample> kept = samples.get(key);
            if (kept != null) {
                List<@Nullable String> cells = new ArrayList<>();
                extras.get().forEach(cell -> cells.add(cell == null ? null : Words.shortened(cell, LONGEST_CELL)));
                kept.add(new Sample(Objects.requireNonNullElse(time, Instant.EPOCH), cells));
                kept.sort(Comparator.comparing(Sample::time).reversed());
                kept.subList(Math.min(PER_KEY, kept.size()), kept.size()).clear();
            }
        }

        @Override
        public void end(@Nullable RuntimeException failure) {
            request.answer(tables(failure));
        }

        Map<Key, Evidence.Table> tables(@Nullable RuntimeException failure) {
            Monitor monitor = request.monitor();
            if (failure != null) {
                LoggerFactory.getLogger(Samples.class)
                        .warn("{}: cannot read `show`: {}", monitor.id(), failure.getMessage());
            }
            List<String> names =
                    monitor.wording().show().stream().map(Named::name).toList();
            Map<Key, Evidence.Table> tables = new HashMap<>();
            samples.forEach((key, kept) -> {
                if (failure != null) {
                    tables.put(
                            key, new Evidence.Table(TITLE + " could not be read; the log says why", names, List.of()));
                } else if (!kept.isEmpty()) {
                    tables.put(
                            key,
                            new Evidence.Table(
                                    TITLE,
                                    names,
                                    kept.stream().map(Sample::cells).toList()));
                }
            });
            return tables;
        }
    }
}
