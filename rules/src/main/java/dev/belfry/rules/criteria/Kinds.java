package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Every kind of criterion. */
public final class Kinds {
    private static final List<CriterionKind> ALL = List.of(
            Freshness.KIND,
            Measure.KIND,
            Baseline.KIND,
            Anomaly.KIND,
            Trend.KIND,
            Equals.KIND,
            SqlPredicate.KIND,
            JavaPredicate.KIND,
            Slo.KIND,
            Deadline.KIND,
            Schema.KIND,
            Watch.KIND);

    private static final List<Field<?>> KEYS = Stream.concat(
                    ALL.stream().flatMap(kind -> Stream.concat(Stream.of(kind.key()), kind.details().stream())),
                    Stream.of(What.CALENDAR))
            .distinct()
            .toList();

    /** A {@code what} has the key of exactly one of these. */
    private static final List<CriterionKind> MAIN =
            ALL.stream().filter(kind -> ALL.stream().noneMatch(kind::refines)).toList();

    public static final Shape SHAPE = new Shape();

    static {
        KEYS.forEach(SHAPE::add);
    }

    private Kinds() {}

    public static Criterion read(What what) {
        Fields keys = what.keys();
        CriterionKind kind = kindOf(keys);
        for (Field<?> field : KEYS) {
            // A misplaced explain is only warned of, since it may also come from the file's defaults.
            if (keys.has(field) && !kind.takes(field) && !field.equals(What.EXPLAIN)) {
                keys.error(field, field + " does not go with " + kind.key() + "; remove it");
            }
        }
        return kind.reader().apply(what);
    }

    /** Whether these keys say which kind they are, as a lone {@code window} or {@code above} does not. */
    public static boolean isWhole(Node.Mapping what) {
        return MAIN.stream().anyMatch(kind -> what.get(kind.key().name()) != null);
    }

    /** Of the keys that a monitor inherits, those that go with its own: freshness inherits no window. */
    public static Node.Mapping suiting(Node.Mapping own, Node.Mapping inherited) {
        return Stream.concat(ALL.stream().filter(kind -> !MAIN.contains(kind)), MAIN.stream())
                .filter(kind -> own.get(kind.key().name()) != null
                        || inherited.get(kind.key().name()) != null)
                .filter(kind -> taken(kind, own).size() == own.entries().size())
                .findFirst()
                .map(kind -> inherited.with(taken(kind, inherited)))
                .orElse(inherited);
    }

    private static List<Node.Entry> taken(CriterionKind kind, Node.Mapping what) {
        return what.entries().stream()
                .filter(entry -> KEYS.stream().anyMatch(field -> entry.is(field.name()) && kind.takes(field)))
                .toList();
    }

    private static CriterionKind kindOf(Fields keys) {
        CriterionKind main = oneOf(keys, MAIN);
        List<CriterionKind> refined = new ArrayList<>();
        List<CriterionKind> periodic = new ArrayList<>();
        for (CriterionKind kind : ALL) {
            if (kind.refines(main) && keys.has(kind.key())) {
                refined.add(kind);
            } else if (kind.refines(main) && keys.has(What.PER) && kind.takes(What.PER)) {
                periodic.add(kind);
            }
        }
        // A "per" that no key puts to use is reported as a missing baseline, anomaly or trend.
        List<CriterionKind> choices = refined.isEmpty() ? periodic : refined;
        return choices.isEmpty() ? main : oneOf(keys, choices);
    }

    private static CriterionKind oneOf(Fields keys, List<CriterionKind> kinds) {
        List<Field<?>> choices =
                kinds.stream().<Field<?>>map(CriterionKind::key).toList();
        return kinds.get(choices.indexOf(keys.oneOf(choices.toArray(Field<?>[]::new))));
    }
}
