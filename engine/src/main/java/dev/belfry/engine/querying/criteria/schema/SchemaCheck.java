package dev.belfry.engine.querying.criteria.schema;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.history.HistoryNeed.Field;
import dev.belfry.engine.querying.criteria.schema.Differences.Difference;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Schema;
import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** {@code schema}: the columns against the accepted ones, or against those that the rule requires. */
public final class SchemaCheck {
    private SchemaCheck() {}

    public static Inquiry<List<Evaluation>> inquire(Schema schema, EvaluationContext context) {
        return Inquiry.ask(new HistoryNeed.Columns(context.monitor()))
                .map(fields -> schema.required().isEmpty()
                        ? unchanged(fields, schema.allowsAdded(), context)
                        : required(schema.required(), fields, context));
    }

    private static List<Evaluation> unchanged(List<Field> fields, boolean allowsAdded, EvaluationContext context) {
        Memory memory = context.memory();
        Map<String, String> found = new TreeMap<>();
        fields.forEach(field -> found.put(field.name(), field.type()));
        String observed = Differences.pack(found);
        Map<String, String> stored = Differences.unpack(Objects.requireNonNullElse(memory.accepted(), observed));
        Map<String, String> expected = allowsAdded ? Differences.withAdded(stored, found) : stored;
        String accepted = Differences.pack(expected);
        Differences differences = Differences.between(expected, found);
        String fine = Words.count(fields.size(), "column")
                + (memory.accepted() == null
                        ? ", with no stored schema to compare yet"
                        : allowsAdded ? ", with none dropped or retyped" : ", unchanged");
        Memory next = new Memory(context.at(), Map.of(), memory.held(), accepted, observed);
        Verdict verdict = verdict(differences, fine, differences::acceptable, context);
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
                    || !TypeMatch.matches(type, field.get().type(), field.get().family())) {
                differences.add(
                        new Difference(name, type, field.map(Field::type).orElse(null)));
            }
        });
        Differences all = new Differences(differences);
        Verdict verdict = verdict(
                all, "every required column is there, with its type", () -> all.evidence(all.describe()), context);
        return context.judged(List.of(verdict), WatchedKeys.NO_KEYS, Map.of());
    }

    private static boolean isNamed(Field field, String typed) {
        return typed.equals('"' + field.name() + '"') || typed.equalsIgnoreCase(field.name());
    }

    private static Verdict verdict(
            Differences differences, String fine, Supplier<Evidence> breach, EvaluationContext context) {
        BigDecimal count = BigDecimal.valueOf(differences.all().size());
        return differences.isEmpty()
                ? new Verdict(Key.EMPTY, Verdict.Status.OK, null, count, () -> differences.evidence(fine))
                : new Verdict(
                        Key.EMPTY, Verdict.Status.BREACH, context.monitor().severity(), count, breach);
    }
}
