package dev.belfry.engine.querying.criteria.schema;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.history.HistoryNeed.Field;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code schema}: the columns against the accepted ones, or against those that the rule requires. */
public final class SchemaCheck {
    private static final int MAX_NAMED = 5;

    private static final ObjectMapper JSON = new ObjectMapper();

    /** A side that has no such column is null. */
    private record Difference(
            String column,
            @Nullable String expected,
            @Nullable String found) {
        String describe() {
            if (found == null) {
                return column + " (" + expected + ") is missing";
            }
            return expected == null
                    ? column + " (" + found + ") was added"
                    : column + " is " + found + ", not " + expected;
        }
    }

    private SchemaCheck() {}

    public static Inquiry<List<Evaluation>> inquire(Criterion.Schema schema, EvaluationContext context) {
        return Inquiry.ask(new HistoryNeed.Columns(context.monitor()))
                .map(fields -> schema.required().isEmpty()
                        ? unchanged(fields, schema.allowsAdded(), context)
                        : required(schema.required(), fields, context));
    }

    private static List<Evaluation> unchanged(List<Field> fields, boolean allowsAdded, EvaluationContext context) {
        Memory memory = context.memory();
        Map<String, String> found = new TreeMap<>();
        fields.forEach(field -> found.put(field.name(), field.type()));
        String observed = JSON.valueToTree(found).toString();
        String accepted = Objects.requireNonNullElse(memory.accepted(), observed);
        Map<String, String> expected = new TreeMap<>(parse(accepted));
        if (allowsAdded) {
            // An added column is part of the schema from now on, so dropping it later is a breach.
            found.forEach(expected::putIfAbsent);
            accepted = JSON.valueToTree(expected).toString();
        }
        List<Difference> differences = Stream.concat(expected.keySet().stream(), found.keySet().stream())
                .distinct()
                .map(name -> new Difference(name, expected.get(name), found.get(name)))
                .filter(difference -> !Objects.equals(difference.expected(), difference.found()))
                .toList();
        String fine = Words.count(fields.size(), "column")
                + (memory.accepted() == null
                        ? ", with no stored schema to compare yet"
                        : allowsAdded ? ", with none dropped or retyped" : ", unchanged");
        Memory next = new Memory(context.at(), Map.of(), memory.held(), accepted, observed);
        Verdict verdict = verdict(differences, fine, "; acknowledge the alert to accept the new schema", context);
        return List.of(
                new Evaluation.Judged(context.monitor(), context.at(), List.of(verdict), WatchedKeys.NO_KEYS, next));
    }

    private static List<Evaluation> required(
            Map<String, String> required, List<Field> fields, EvaluationContext context) {
        List<Difference> differences = new ArrayList<>();
        required.forEach((name, type) -> {
            Optional<Field> field =
                    fields.stream().filter(each -> isNamed(each, name)).findFirst();
            if (field.isEmpty()
                    || !ColumnTypes.matches(
                            type, field.get().type(), field.get().family())) {
                differences.add(
                        new Difference(name, type, field.map(Field::type).orElse(null)));
            }
        });
        Verdict verdict = verdict(differences, "every required column is there, with its type", "", context);
        return context.judged(List.of(verdict), WatchedKeys.NO_KEYS, Map.of());
    }

    private static boolean isNamed(Field field, String typed) {
        return typed.equals('"' + field.name() + '"') || typed.equalsIgnoreCase(field.name());
    }

    private static Verdict verdict(
            List<Difference> differences, String fine, String advice, EvaluationContext context) {
        BigDecimal count = BigDecimal.valueOf(differences.size());
        return differences.isEmpty()
                ? new Verdict(Key.EMPTY, Verdict.Status.OK, null, count, () -> evidence(fine, differences))
                : new Verdict(
                        Key.EMPTY, Verdict.Status.BREACH, context.monitor().severity(), count, () -> {
                            String more = differences.size() > MAX_NAMED
                                    ? "; and " + (differences.size() - MAX_NAMED) + " more"
                                    : "";
                            String named = differences.stream()
                                    .limit(MAX_NAMED)
                                    .map(Difference::describe)
                                    .collect(Collectors.joining("; "));
                            return evidence(named + more + advice, differences);
                        });
    }

    private static Evidence evidence(String message, List<Difference> differences) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (Difference each : differences) {
            rows.add(Arrays.<@Nullable String>asList(
                    each.column(),
                    Objects.requireNonNullElse(each.expected(), "no column"),
                    Objects.requireNonNullElse(each.found(), "no column")));
        }
        List<Evidence.Table> tables = rows.isEmpty()
                ? List.of()
                : List.of(new Evidence.Table("Differences", List.of("column", "expected", "found"), rows));
        return new Evidence(
                message, Words.count(rows.size(), "difference"), "0", new Evidence.Band(null, 0.0), null, null, tables);
    }

    private static Map<String, String> parse(String stored) {
        try {
            return JSON.readerForMapOf(String.class).readValue(stored);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("the stored schema cannot be read", e);
        }
    }
}
