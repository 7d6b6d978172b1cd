package dev.belfry.engine.alerting.replay;

import dev.belfry.engine.querying.plan.measure.Merging;
import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Calendar;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Schedule;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Syntax;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Monitors that read alike, but for the literals in equalities such as {@code tenant = 'acme'}. One monitor can read
 * for them all, with those columns as further keys.
 */
final class Siblings {
    /** What siblings have in common. */
    private record Likeness(
            String source,
            Which which,
            List<Filter.Operand> columns,
            List<String> conditions,
            Criterion reading,
            Schedule schedule,
            ZoneId timezone,
            @Nullable Calendar calendar) {}

    private record Member(Monitor monitor, Filter filter) {
        Optional<Likeness> likeness() {
            Which which = monitor.which();
            return reading(monitor.what())
                    .filter(unused -> !filter.equalities().isEmpty())
                    .map(reading -> new Likeness(
                            monitor.source(),
                            filtered(which, null, which.by(), null),
                            List.copyOf(filter.equalities().keySet()),
                            filter.others(),
                            reading,
                            monitor.schedule(),
                            monitor.timezone(),
                            monitor.calendar()));
        }
    }

    /** A key of {@link #together}, cut in two. */
    private record Parts(Key literals, Key own) {}

    private final List<Monitor> members;
    private final List<Named> columns = new ArrayList<>();
    private final Map<MonitorId, Key> literals = new HashMap<>();
    private final List<Set<@Nullable String>> valuesByColumn = new ArrayList<>();
    private final Map<Key, Parts> partsOf = new HashMap<>();
    private final Monitor together;

    private Siblings(List<Member> alike) {
        members = alike.stream().map(Member::monitor).toList();
        Filter first = alike.get(0).filter();
        List<String> conditions = new ArrayList<>(first.others());
        for (Filter.Operand operand : first.equalities().keySet()) {
            List<String> typed = alike.stream()
                    .map(member ->
                            Objects.requireNonNull(member.filter().equalities().get(operand)))
                    .distinct()
                    .toList();
            conditions.add(operand.column() + " IN (" + String.join(", ", typed) + ")");
            columns.add(new Named("belfry_" + columns.size(), operand.column()));
            valuesByColumn.add(new HashSet<>(values(typed)));
        }
        alike.forEach(member -> literals.put(
                member.monitor().id(), key(values(member.filter().equalities().values()))));
        together = readingForAll(String.join(" AND ", conditions));
    }

    /** The groups of two or more. */
    static List<Siblings> among(List<Monitor> monitors, Function<String, Syntax> syntaxOfSource) {
        Map<Likeness, List<Member>> groups = new LinkedHashMap<>();
        for (Monitor monitor : monitors) {
            Which.From from = monitor.which().from();
            if (!(from instanceof Which.Show) && !from.sql().contains("${")) {
                Member member = new Member(
                        monitor,
                        Filter.of(
                                syntaxOfSource.apply(monitor.source()),
                                monitor.which().where(),
                                null));
                member.likeness()
                        .ifPresent(likeness -> groups.computeIfAbsent(likeness, unused -> new ArrayList<>())
                                .add(member));
            }
        }
        return groups.values().stream()
                .filter(alike -> alike.size() > 1)
                .map(Siblings::new)
                .toList();
    }

    List<Monitor> members() {
        return members;
    }

    /** The monitor that reads for them all. It is named after them, and never judged. */
    Monitor together() {
        return together;
    }

    /**
     * A row's text must tell whose row it is.
     *
     * @param spelling gives the keys of a monitor's {@code expect} as the table's rows would have them
     * @throws IllegalStateException if the database may take two literals for one value
     */
    void requireToldApart(Function<Monitor, Set<Key>> spelling) {
        Set<Key> keys = Set.copyOf(literals.values());
        Which expecting = filtered(together.which(), null, columns, new Which.ExpectedKeys(List.copyOf(keys)));
        boolean alike = valuesByColumn.stream()
                .anyMatch(values -> new HashSet<>(Merging.folded(new ArrayList<>(values))).size() < values.size());
        if (alike || !spelling.apply(together.with(expecting, together.what())).equals(keys)) {
            throw new IllegalStateException("two literals may be one value");
        }
    }

    /**
     * Splits a reading of {@link #together}, and gives each member's share.
     *
     * @throws IllegalStateException if a value equals a literal only in the database's eyes
     */
    <V> Function<Monitor, Map<Key, V>> shares(Map<Key, V> reading) {
        Map<Key, Map<Key, V>> shares = new HashMap<>();
        reading.forEach((key, value) -> {
            Parts parts = partsOf.computeIfAbsent(key, this::parts);
            shares.computeIfAbsent(parts.literals(), unused -> new LinkedHashMap<>())
                    .put(parts.own(), value);
        });
        return member -> shares.getOrDefault(literals.get(member.id()), Map.of());
    }

    private Parts parts(Key key) {
        int count = columns.size();
        List<@Nullable String> values = key.values();
        if (IntStream.range(0, count).anyMatch(i -> !valuesByColumn.get(i).contains(values.get(i)))) {
            throw new IllegalStateException("no literal is spelled as in " + key);
        }
        return new Parts(
                key(values.subList(0, count)),
                new Key(key.names().subList(count, values.size()), values.subList(count, values.size())));
    }

    private Key key(List<@Nullable String> values) {
        return new Key(columns.stream().map(Named::name).toList(), values);
    }

    private Monitor readingForAll(String where) {
        Monitor first = members.get(0);
        List<String> names = members.stream().map(Monitor::name).distinct().toList();
        List<Named> by =
                Stream.concat(columns.stream(), first.which().by().stream()).toList();
        return new Monitor(
                new MonitorId(
                        Words.firstOf(first.name(), names.size()),
                        first.source(),
                        first.id().instance()),
                first.origin(),
                filtered(first.which(), where, by, null),
                reading(first.what()).orElseThrow(),
                first.who(),
                first.schedule(),
                first.timezone(),
                first.calendar(),
                first.severity(),
                first.noData(),
                first.lifecycle(),
                first.wording());
    }

    /** A criterion without the limits that tenants often vary. Empty for one that reads no rows. */
    private static Optional<Criterion> reading(Criterion what) {
        if (what instanceof Criterion.Measure measure) {
            return Optional.of(
                    new Criterion.Measure(measure.measure(), measure.window(), Limits.none(), Limits.none()));
        } else if (what instanceof Criterion.Freshness) {
            return Optional.of(new Criterion.Freshness(Limits.none()));
        }
        return Optional.of(what).filter(it -> !(it instanceof Criterion.Schema));
    }

    private static Which filtered(Which which, @Nullable String where, List<Named> by, Which.@Nullable Expect expect) {
        return new Which(
                which.from(),
                which.time(),
                which.zone(),
                where,
                by,
                expect,
                which.forgetAfter(),
                which.lag(),
                which.appendOnly());
    }

    private static List<@Nullable String> values(Collection<String> literals) {
        return literals.stream()
                .<@Nullable String>map(literal -> literal.startsWith("'")
                        ? literal.substring(1, literal.length() - 1).replace("''", "'")
                        : literal)
                .toList();
    }
}
