package dev.belfry.rules.read;

import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Origin;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.read.rule.ForEach;
import dev.belfry.rules.read.rule.MonitorKeys;
import dev.belfry.rules.read.rule.MonitorReader;
import dev.belfry.rules.read.template.Overlay;
import dev.belfry.rules.read.which.Scope;
import dev.belfry.rules.read.which.SourceChoice;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes a family's instances by reading its keys once for each row. */
record RowExpander(
        String name,
        SourceConfig source,
        Overlay.Filled filled,
        Origin origin,
        ForEach forEach,
        MonitorReader reader,
        JavaPredicates java)
        implements Family.Expander {

    @Override
    public Family.Instances expand(List<Map<String, @Nullable String>> rows) {
        List<JavaCode> code = new ArrayList<>();
        Family.Instances instances = expand(rows, new ArrayList<>(), located -> code.add(located.value()));
        Map<JavaCode, String> refused = java.check(code);
        List<Monitor> monitors = new ArrayList<>();
        List<Family.BadRow> bad = new ArrayList<>(instances.badRows());
        for (Monitor monitor : instances.monitors()) {
            String cause =
                    Optional.ofNullable(monitor.what().code()).map(refused::get).orElse(null);
            if (cause == null) {
                monitors.add(monitor);
            } else {
                bad.add(new Family.BadRow(monitor.id(), cause));
            }
        }
        return new Family.Instances(List.copyOf(monitors), List.copyOf(bad));
    }

    /** Leaves the Java unchecked. */
    Family.Instances expand(
            List<Map<String, @Nullable String>> rows, List<Problem> problems, Consumer<Located<JavaCode>> javaToCheck) {
        if (rows.size() > Family.MAX_ROWS) {
            return new Family.Instances(
                    List.of(), List.of(bad(Key.EMPTY, "for_each gave more than 100,000 rows; narrow its query")));
        }
        Map<Key, Monitor> monitors = new LinkedHashMap<>();
        Map<Key, Family.BadRow> bad = new LinkedHashMap<>();
        for (Map<String, @Nullable String> row : rows) {
            List<Problem> own = new ArrayList<>();
            Scope scope = new Scope(filled.params(), row);
            ReadContext context = new ReadContext(own, scope);
            Key key = Objects.requireNonNullElse(
                    context.attempt(filled.keys().at(), () -> forEach.keyOf(row, rows.get(0))), Key.EMPTY);
            Monitor monitor = context.attempt(filled.keys().at(), () -> instance(key, scope, context, javaToCheck));
            if (monitor != null
                    && own.stream().noneMatch(Problem::isError)
                    && !monitor.equals(monitors.computeIfAbsent(key, same -> monitor))) {
                context.error(
                        filled.keys().at(),
                        "two different rows have the key " + key
                                + "; remove one, or add a column to the key of for_each");
            }
            own.stream()
                    .filter(Problem::isError)
                    .findFirst()
                    .ifPresent(problem -> bad.putIfAbsent(key, bad(key, problem.toString())));
            problems.addAll(own);
        }
        monitors.keySet().removeAll(bad.keySet());
        return new Family.Instances(List.copyOf(monitors.values()), List.copyOf(bad.values()));
    }

    MonitorReader.Draft draft(Fields keys, Scope scope, Consumer<Located<JavaCode>> javaToCheck) {
        List<SourceConfig> alsoReads = forEach.rows() instanceof Family.Queried queried
                ? SourceChoice.matching(queried.source(), reader.config())
                : List.of();
        return new MonitorReader.Draft(keys, scope, origin, alsoReads, javaToCheck);
    }

    /** Null if the row is turned off, belongs to another source, or is wrong. */
    private @Nullable Monitor instance(
            Key key, Scope scope, ReadContext context, Consumer<Located<JavaCode>> javaToCheck) {
        Node enabled = filled.keys().get(MonitorKeys.ENABLED.name());
        if (enabled != null && !ReadContext.need(Types.BOOLEAN.read(enabled, context))) {
            return null;
        }
        Fields keys = MonitorKeys.MONITOR.read(filled.keys(), context);
        return SourceChoice.sources(keys.need(MonitorKeys.WHICH), reader.config())
                        .contains(source)
                ? reader.read(draft(keys, scope, javaToCheck), source, key)
                : null;
    }

    private Family.BadRow bad(Key key, String cause) {
        return new Family.BadRow(new MonitorId(name, source.name(), key), cause);
    }
}
