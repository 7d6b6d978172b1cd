package dev.belfry.rules.read.template;

import dev.belfry.rules.criteria.Kinds;
import dev.belfry.rules.read.rule.MonitorKeys;
import dev.belfry.rules.read.rule.Timing;
import dev.belfry.rules.read.rule.WordingReader;
import dev.belfry.rules.read.which.Scope;
import dev.belfry.rules.read.which.TableChoice;
import dev.belfry.rules.read.which.WhichReader;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.Node.Entry;
import dev.belfry.rules.yaml.Node.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lays a monitor's own keys over those of its template, and both over the file's defaults. */
public final class Overlay {
    /** All of a monitor's keys, and the params that its code refers to. */
    public record Filled(Mapping keys, Map<String, Scope.Param> params) {}

    private static final List<List<Field<?>>> ALTERNATIVES = List.of(
            List.of(WhichReader.TABLE, WhichReader.QUERY, TableChoice.TABLES), List.of(Timing.EVERY, Timing.CRON));
    private static final List<Field<?>> MERGED = List.of(MonitorKeys.WHICH, MonitorKeys.WITH, WordingReader.LABELS);

    private Overlay() {}

    public static Mapping onDefaults(Mapping own, Mapping defaults) {
        return defaults.entries().isEmpty() ? own : lay(own, defaults, true);
    }

    public static Mapping onTemplate(Mapping own, Mapping template) {
        return lay(own, template, false);
    }

    private static Mapping lay(Mapping top, Mapping base, boolean joinFilters) {
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : top.entries()) {
            Node under = base.get(entry.key().text());
            entries.add(under == null ? entry : new Entry(entry.key(), combine(entry, under, joinFilters)));
        }
        for (Entry entry : base.entries()) {
            if (top.get(entry.key().text()) == null && !hasAlternativeTo(top, entry)) {
                entries.add(entry);
            }
        }
        return top.with(entries);
    }

    private static Node combine(Entry top, Node under, boolean joinFilters) {
        if (joinFilters && top.is(WhichReader.WHERE.name())) {
            return new Node.Sequence(
                    top.value().at(),
                    Stream.concat(under.asList().stream(), top.value().asList().stream())
                            .toList());
        }
        if (top.value() instanceof Mapping upper && under instanceof Mapping lower) {
            if (top.is(MonitorKeys.WHAT.name())) {
                return Kinds.isWhole(upper) && Kinds.isWhole(lower)
                        ? upper
                        : lay(upper, Kinds.suiting(upper, lower), false);
            }
            if (MERGED.stream().anyMatch(field -> top.is(field.name()))) {
                return lay(upper, lower, joinFilters && top.is(MonitorKeys.WHICH.name()));
            }
        }
        return top.value();
    }

    private static boolean hasAlternativeTo(Mapping top, Entry entry) {
        return ALTERNATIVES.stream()
                .anyMatch(alternatives -> alternatives.stream().anyMatch(field -> entry.is(field.name()))
                        && !has(top, alternatives).isEmpty());
    }

    private static List<Field<?>> has(Mapping mapping, List<Field<?>> fields) {
        return fields.stream()
                .filter(field -> mapping.get(field.name()) != null)
                .toList();
    }
}
