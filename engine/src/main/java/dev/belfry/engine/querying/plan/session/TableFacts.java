package dev.belfry.engine.querying.plan.session;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Which;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The types of expressions over tables, learned without a scan and many to a statement. */
public final class TableFacts {
    private static final int PER_STATEMENT = 100;
    private static final Duration KEPT = Duration.ofHours(1);
    private static final Column UNKNOWN = new Column("", "unknown", Column.Kind.INSTANT);

    /** @param learned by {@link System#nanoTime}, so that a replay's fast clock does not make types expire */
    public record Learned(
            long learned,
            Map<String, Column> types,
            Map<Object, Boolean> indexed,
            OncePerKey<String, List<Column>> columns,
            OncePerKey<String, Optional<Number>> overNoRows,
            OncePerKey<String, Optional<Number>> largest) {}

    public record Probe(Monitor monitor, String expression) {
        private ExpressionKey subject() {
            return new ExpressionKey(monitor.which().from(), expression);
        }
    }

    private record ExpressionKey(Which.From from, String expression) {}

    private final Session session;
    private final Map<Which.From, Learned> tables;

    /** What this evaluation has used, which stays valid for it even if the shared cache drops it. */
    private final Map<Which.From, Learned> held = new ConcurrentHashMap<>();

    private final Map<ExpressionKey, RuntimeException> failures = new ConcurrentHashMap<>();

    public TableFacts(Session session, Map<Which.From, Learned> tables) {
        this.session = session;
        this.tables = tables;
    }

    public Column describe(Monitor monitor, String expression) {
        Column known = facts(monitor).types().get(expression);
        if (known != null) {
            return known;
        }
        Probe probe = new Probe(monitor, expression);
        learn(List.of(probe));
        Column learned = facts(monitor).types().get(expression);
        if (learned == null) {
            throw Objects.requireNonNull(failure(probe));
        }
        return learned;
    }

    /** Null if it was not learned. */
    @Nullable
    public Column known(Probe probe) {
        return facts(probe.monitor()).types().get(probe.expression());
    }

    /** Null unless it could not be learned in this evaluation. */
    @Nullable
    public RuntimeException failure(Probe probe) {
        return failures.get(probe.subject());
    }

    /** Every column. Empty if they are unknown. */
    public List<Column> columns(Monitor monitor) {
        return once(monitor, Learned::columns, "*", all -> send(noRows(new Probe(monitor, all)), List.of(monitor)));
    }

    /** A cache of whether an index serves each condition, which the caller fills. It expires with the types. */
    public Map<Object, Boolean> indexed(Monitor monitor) {
        return facts(monitor).indexed();
    }

    /** A measure's value over no rows, which is asked for only if it is not known. */
    public Optional<Number> overNoRows(Monitor monitor, String measure, Function<String, Optional<Number>> ask) {
        return once(monitor, Learned::overNoRows, measure, ask);
    }

    /** The largest value of an expression, as of when it was first asked for. */
    public Optional<Number> largest(Monitor monitor, String expression, Function<String, Optional<Number>> ask) {
        return once(monitor, Learned::largest, expression, ask);
    }

    public void learn(List<Probe> probes) {
        Map<ExpressionKey, Probe> unknown = new LinkedHashMap<>();
        for (Probe probe : probes) {
            if (known(probe) == null && !failures.containsKey(probe.subject())) {
                unknown.putIfAbsent(probe.subject(), probe);
            }
        }
        Lists.chunks(List.copyOf(unknown.values()), PER_STATEMENT).forEach(this::ask);
    }

    public void forget(Monitor monitor) {
        tables.remove(monitor.which().from());
    }

    private Learned facts(Monitor monitor) {
        return held.computeIfAbsent(monitor.which().from(), from -> {
            Learned facts = tables.get(from);
            if (facts == null || System.nanoTime() - facts.learned() > KEPT.toNanos()) {
                facts = new Learned(
                        System.nanoTime(),
                        new ConcurrentHashMap<>(),
                        new ConcurrentHashMap<>(),
                        new OncePerKey<>(),
                        new OncePerKey<>(),
                        new OncePerKey<>());
                tables.put(from, facts);
            }
            return facts;
        });
    }

    private <V> V once(
            Monitor monitor, Function<Learned, OncePerKey<String, V>> kind, String key, Function<String, V> ask) {
        try {
            return kind.apply(facts(monitor)).get(key, ask);
        } catch (RuntimeException e) {
            forget(monitor);
            throw e;
        }
    }

    private void ask(List<Probe> probes) {
        try {
            String sql = probes.size() == 1
                    ? noRows(probes.get(0))
                    : "SELECT "
                            + Sql.aliased(probes.stream()
                                    .map(probe -> "(" + noRows(probe) + ")")
                                    .toList());
            List<Column> columns = send(sql, probes.stream().map(Probe::monitor).toList());
            for (int i = 0; i < probes.size(); i++) {
                Probe probe = probes.get(i);
                facts(probe.monitor()).types().put(probe.expression(), columns.isEmpty() ? UNKNOWN : columns.get(i));
                if (!columns.isEmpty() && columns.get(i).isUntyped()) {
                    forget(probe.monitor());
                }
            }
        } catch (RuntimeException e) {
            if (probes.size() > 1 && session.isWorthSplitting(e)) {
                Lists.halves(probes).forEach(this::ask);
            } else {
                probes.forEach(probe -> failures.put(probe.subject(), e));
            }
        }
    }

    private String noRows(Probe probe) {
        Span moment = new Span(session.at(), session.at());
        return Sql.overNoRows(probe.expression(), session.from(probe.monitor(), moment, null));
    }

    private List<Column> send(String sql, List<Monitor> monitors) {
        return session.send(new Statement(sql, 1, Statement.Purpose.DESCRIBE, monitors), row -> {});
    }
}
