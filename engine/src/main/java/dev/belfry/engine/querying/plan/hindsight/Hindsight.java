package dev.belfry.engine.querying.plan.hindsight;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.plan.Readings;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.hindsight.ReadAhead.Declined;
import dev.belfry.engine.querying.plan.hindsight.SlabReader.Content;
import dev.belfry.engine.querying.plan.hindsight.SlabReader.Wanted;
import dev.belfry.engine.querying.plan.measure.Formula;
import dev.belfry.engine.querying.plan.measure.Measure;
import dev.belfry.engine.querying.plan.measure.Merging;
import dev.belfry.engine.querying.plan.measure.Undecided;
import dev.belfry.engine.querying.plan.read.Aggregates;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.SqlReadings;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.Sources;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.SqlVariables;
import dev.belfry.rules.sql.Syntax;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Readings for stepping through the past, over tables that do not change meanwhile. They are those that SQL would give
 * at each instant, worked out from a few large reads where that can be done. Rows for {@code show} are not read. One
 * thread uses it at a time.
 */
public final class Hindsight implements Readings {
    private static final long CELLS_IN_MEMORY = 200_000;
    private static final long BULKY_CELLS = 20_000;
    private static final Pattern NOW = Pattern.compile("\\bnow\\b");

    private record Topic(MonitorId monitor, Object kind) {}

    private final Sources sources;
    private final Readings plain;
    private final ReadAhead.Terms terms;
    private final Map<Topic, ReadAhead> readAheads = new HashMap<>();
    private final Map<Topic, Object> constants = new HashMap<>();
    private final Map<MonitorId, Optional<String>> unsettled = new HashMap<>();
    private final Set<MonitorId> bulky = new HashSet<>();
    private final Map<String, String> slow = new TreeMap<>();

    /**
     * @param monitors how many share the memory
     * @param until the last instant that will be asked for
     */
    public Hindsight(
            Sources sources,
            Readers readers,
            JavaPredicates java,
            Statement.Runner runner,
            int monitors,
            Instant until) {
        this.sources = sources;
        this.plain = new SqlReadings(sources, readers.add(Wanted.class, new SlabReader(java)::read), runner);
        this.terms = new ReadAhead.Terms(until, CELLS_IN_MEMORY / Math.max(1, monitors), this::slab);
    }

    @Override
    public Visit at(Instant at) {
        Visit visit = plain.at(at);
        return round -> {
            List<Request<?, ?>> rest =
                    round.stream().filter(request -> !answers(request, at)).toList();
            visit.answer(rest);
        };
    }

    /** The names of the monitors that took a statement for some scheduled instant, and why. */
    public Map<String, String> readByInstant() {
        return Collections.unmodifiableMap(slow);
    }

    @SuppressWarnings("unchecked") // reading() gives each need the type that it declares
    private <R> boolean answers(Request<?, R> request, Instant at) {
        try {
            R reading = (R) reading(request.need(), at);
            if (reading != null) {
                request.answer(reading);
            }
            return reading != null;
        } catch (Declined | Undecided | IllegalStateException e) {
            if (e.getMessage() != null) {
                slow.putIfAbsent(request.monitor().name(), e.getMessage());
            }
            return false;
        } catch (RuntimeException e) {
            request.fail(e);
            return true;
        }
    }

    /** Null for a need whose own reader knows how to replay. */
    private @Nullable Object reading(Need<?> need, Instant at) {
        if (need instanceof Need.Samples) {
            return Map.of();
        } else if (need instanceof Need.Expected || need instanceof Need.OverNoRows) {
            return constant(need, at);
        } else if (need instanceof Need.Newest newest) {
            return newest(need.monitor(), Objects.requireNonNull(newest.span().end()), newest.span(), at);
        } else if (need instanceof Need.LastSeen seen) {
            // A key that has a newer row is left out, as nothing more is wanted of it.
            return newest(
                    need.monitor(),
                    Objects.requireNonNull(Span.through(null, at).end()),
                    seen.span(),
                    at);
        } else if (need instanceof Need.Aggregate aggregate) {
            return isWhole(need, aggregate.span()) ? constant(need, at) : measure(aggregate, at);
        } else if (need instanceof Need.Matches matches) {
            return isWhole(need, matches.span()) ? constant(need, at) : matches(matches, at);
        }
        return null;
    }

    private boolean isWhole(Need<?> need, Span span) {
        requireSettled(need.monitor());
        return span.equals(Span.ALL) || need.monitor().which().time() == null;
    }

    private Object constant(Need<?> need, Instant at) {
        return constants.computeIfAbsent(new Topic(need.monitor().id(), need.getClass()), topic -> plainly(need, at));
    }

    private Map<Key, Instant> newest(Monitor monitor, Instant end, Span span, Instant at) {
        requireSettled(monitor);
        Map<Key, Instant> newest = new LinkedHashMap<>();
        readAhead(monitor, Content.NEWEST, null)
                .last(end, span, at, (key, parts) -> newest.put(key, (Instant) Objects.requireNonNull(parts[0])));
        return capped(newest);
    }

    private Map<Key, Optional<Number>> measure(Need.Aggregate need, Instant at) {
        Formula formula = Measure.of(syntax(need.monitor()), need.measure()).formula();
        if (formula == null) {
            throw new Declined("its measure is more than arithmetic over count, sum, avg, min and max");
        }

        Map<Key, Optional<Number>> values = new LinkedHashMap<>();
        readAhead(need.monitor(), Content.MEASURE, formula)
                .merged(
                        need.span(),
                        at,
                        (key, parts) -> values.put(
                                key,
                                Aggregates.number(
                                        formula.value(
                                                place -> parts[place],
                                                need.monitor().what()),
                                        need.measure())));
        return capped(values);
    }

    private Map<Key, Need.Match> matches(Need.Matches need, Instant at) {
        Map<Key, Need.Match> matches = new LinkedHashMap<>();
        BiConsumer<Key, @Nullable Object[]> add = (key, parts) -> {
            if (Aggregation.showsRows(parts[1])) {
                matches.put(key, new Need.Match(Sql.integer(parts[1]), (Instant) parts[0]));
            }
        };
        Monitor monitor = need.monitor();
        if (monitor.what() instanceof Criterion.JavaPredicate code && code.latest()) {
            throw new Declined("it has both `java` and `latest`");
        } else if (monitor.what() instanceof Criterion.SqlPredicate sql && sql.latest()) {
            readAhead(monitor, Content.NEWEST_MATCHES, null)
                    .last(Objects.requireNonNull(need.span().end()), need.span(), at, add);
        } else {
            readAhead(monitor, Content.MATCHES, null).merged(need.span(), at, add);
        }
        return capped(matches);
    }

    private static <V> Map<Key, V> capped(Map<Key, V> reading) {
        WatchedKeys.requireFewEnough(reading.size());
        return reading;
    }

    private ReadAhead readAhead(Monitor monitor, Content content, @Nullable Formula formula) {
        return readAheads.computeIfAbsent(
                new Topic(monitor.id(), content), topic -> new ReadAhead(monitor, content, formula, terms));
    }

    private void requireSettled(Monitor monitor) {
        unsettled.computeIfAbsent(monitor.id(), id -> whyUnsettled(monitor)).ifPresent(reason -> {
            throw new Declined(reason);
        });
    }

    /** Why the same rows may count at one instant and not at the next. */
    private Optional<String> whyUnsettled(Monitor monitor) {
        if (monitor.which().from() instanceof Which.Query query
                && !SqlVariables.timesIn(syntax(monitor), query.sql()).isEmpty()) {
            return Optional.of("its query uses the time of the evaluation");
        }
        boolean readsClock = monitor.what() instanceof Criterion.JavaPredicate predicate
                && !(predicate.code() instanceof JavaCode.Expression code
                        && !NOW.matcher(code.source()).find());
        return readsClock ? Optional.of("its Java may use `now`") : Optional.empty();
    }

    private Syntax syntax(Monitor monitor) {
        return monitor.which().from() instanceof Which.Show
                ? Syntax.DUCKDB
                : sources.get(monitor.source()).dialect().syntax();
    }

    /** DuckDB's statements are free, and its driver decodes a result on one core, so a large read goes as two at once. */
    private Slab slab(Wanted wanted, Instant at) {
        Monitor monitor = wanted.monitor();
        boolean everyRow = monitor.what() instanceof Criterion.JavaPredicate;
        boolean halve = syntax(monitor) == Syntax.DUCKDB && (everyRow || bulky.contains(monitor.id()));
        List<Wanted> pieces = halve ? wanted.halves() : List.of(wanted);
        List<Request<Wanted, Slab>> requests =
                pieces.stream().map(Request<Wanted, Slab>::new).toList();
        plain.at(at).answer(List.copyOf(requests));
        Slab slab = requests.stream().map(Request::reading).reduce(Slab::append).orElseThrow();
        if (slab.size() >= BULKY_CELLS) {
            bulky.add(monitor.id());
        }
        if (!everyRow) {
            requireUnlike(slab.keys());
        }
        return slab;
    }

    /** The database's collation may take such keys for one. */
    private static void requireUnlike(Set<Key> keys) {
        if (keys.stream().map(key -> Merging.folded(key.values())).distinct().count() < keys.size()) {
            throw new IllegalStateException("some of its keys differ only in letter case, accents or padding");
        }
    }

    private <R> R plainly(Need<R> need, Instant at) {
        Request<Need<R>, R> request = new Request<>(need);
        plain.at(at).answer(List.of(request));
        return request.reading();
    }
}
