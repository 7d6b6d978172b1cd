package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.support.LruCache;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Which;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the time of each key's newest row. */
final class NewestRows {

    private record MonitorScope(MonitorId monitor, boolean unbounded) {}

    private record Earlier(
            Which which,
            @Nullable Duration reach,
            Instant read,
            Instant used,
            Set<Key> missing,
            Map<Key, Instant> newest) {}

    private final LruCache<MonitorScope, Earlier> earlier = new LruCache<>();

    /** The newest row that each monitor without {@code by} last saw. */
    private final LruCache<MonitorId, Instant> unkeyed = new LruCache<>();

    void newest(Request<Need.Newest, Map<Key, Instant>> request, Table table, Batch batch) {
        MonitorId id = table.monitor().id();
        Instant before = table.which().by().isEmpty() ? unkeyed.get(id) : null;
        List<Aggregation> aggregations =
                aggregations(request, table, request.need().span(), newest -> {
                    Optional.ofNullable(newest.get(Key.EMPTY)).ifPresent(time -> unkeyed.put(id, time));
                    request.answer(newest);
                });
        Aggregation whole = aggregations.get(0);
        if (before == null || aggregations.size() > 1 || !request.need().span().contains(before) || whole.canRoll()) {
            aggregations.forEach(batch::add);
            return;
        }
        // Nothing older than the row that was newest before can be the newest now, unless that row is gone.
        batch.add(whole.from(before, groups -> {
            if (groups.isEmpty()) {
                unkeyed.remove(id);
                batch.add(whole);
            } else {
                whole.deliver(groups);
            }
        }));
    }

    void lastSeen(Request<Need.LastSeen, Map<Key, Instant>> request, Table table, Batch batch) {
        Need.LastSeen need = request.need();
        MonitorScope subject =
                new MonitorScope(table.monitor().id(), need.span().start() == null);
        Duration reach = new Span(need.span().end(), table.at()).length();
        BiConsumer<Instant, Map<Key, Instant>> answer = (read, newest) -> {
            earlier.put(subject, new Earlier(table.which(), reach, read, table.at(), need.missing(), newest));
            request.answer(newest);
        };
        Earlier last = earlier.get(subject);
        if (last != null
                && last.used().equals(need.previous())
                && table.session().trusts(last.read())
                && last.missing().containsAll(need.missing())
                && Objects.equals(last.reach(), reach)
                && last.which().equals(table.which())) {
            answer.accept(last.read(), last.newest());
        } else {
            aggregations(request, table, need.span(), newest -> answer.accept(table.at(), newest))
                    .forEach(batch::add);
        }
    }

    private static List<Aggregation> aggregations(
            Request<?, ?> request, Table table, Span whole, Consumer<Map<Key, Instant>> answer) {
        TimeColumn time = table.time();
        List<Span> spans = time.ordered(whole);
        Map<Key, Instant> newest = new LinkedHashMap<>();
        Set<Span> awaited = new HashSet<>(spans);
        List<Aggregation> aggregations = new ArrayList<>();
        for (Span span : spans) {
            aggregations.add(Aggregation.of(request, table, span, null, List.of(Aggregation.newest(table)), groups -> {
                synchronized (newest) {
                    groups.forEach((key, values) -> newest.merge(
                            key,
                            time.instant(Objects.requireNonNull(values.get(0)), span),
                            BinaryOperator.maxBy(Comparator.<Instant>naturalOrder())));
                    if (awaited.remove(span) && awaited.isEmpty()) {
                        answer.accept(newest);
                    }
                }
            }));
        }
        return aggregations;
    }
}
