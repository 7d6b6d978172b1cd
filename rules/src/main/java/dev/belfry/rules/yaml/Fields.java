package dev.belfry.rules.yaml;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A map that was read by its {@link Shape}. Asking for a value that is wrong, or not known yet, gives up on the current
 * {@link ReadContext#attempt}, so that one mistake does not cause reports of others.
 */
public final class Fields {
    private record Slot(Place at, @Nullable Object value) {}

    private final Node.Mapping node;
    private final ReadContext context;
    private final Map<String, Slot> slots = new HashMap<>();

    Fields(Node.Mapping node, ReadContext context) {
        this.node = node;
        this.context = context;
    }

    public ReadContext context() {
        return context;
    }

    public Place at() {
        return node.at();
    }

    /** Where the value is, or else the map. */
    public Place at(Field<?> field) {
        Slot slot = slots.get(field.name());
        return slot == null ? at() : slot.at();
    }

    public boolean has(Field<?> field) {
        return slots.containsKey(field.name());
    }

    /** Null if the key is absent. */
    public <T> @Nullable T get(Field<T> field) {
        return has(field) ? ReadContext.need(ifValid(field)) : null;
    }

    public <T> T or(Field<T> field, T fallback) {
        return Objects.requireNonNullElse(get(field), fallback);
    }

    public <T> T need(Field<T> field) {
        if (!has(field)) {
            reportMissing(field);
        }
        return ReadContext.need(ifValid(field));
    }

    /** Null if the key is absent, wrong or not known yet. */
    @SuppressWarnings("unchecked") // A slot holds what its field's type read.
    public <T> @Nullable T ifValid(Field<T> field) {
        Slot slot = slots.get(field.name());
        return slot == null ? null : (T) slot.value();
    }

    public <T> T validOr(Field<T> field, T fallback) {
        return Objects.requireNonNullElse(ifValid(field), fallback);
    }

    /** Builds something from a key's value. Null if the key is absent or the step gives up. */
    public <T, R> @Nullable R attempt(Field<T> field, Function<T, @Nullable R> step) {
        T value = ifValid(field);
        return value == null ? null : context.attempt(at(field), () -> step.apply(value));
    }

    /** These keys, and those of the base that are neither among them nor left out. */
    public Fields over(Fields base, List<Field<?>> leftOut) {
        Fields both = new Fields(node, context);
        both.slots.putAll(base.slots);
        leftOut.forEach(field -> both.slots.remove(field.name()));
        both.slots.putAll(slots);
        return both;
    }

    /** The one of these keys that is there. */
    public Field<?> oneOf(Field<?>... choices) {
        List<Field<?>> present = Arrays.stream(choices).filter(this::has).toList();
        if (present.isEmpty()) {
            throw context.fail(
                    at(),
                    "one of these is missing: "
                            + Arrays.stream(choices).map(Field::name).collect(Collectors.joining(", ")));
        }
        if (present.size() > 1) {
            throw fail(present.get(1), present.get(0) + " and " + present.get(1) + " do not go together; keep one");
        }
        return present.get(0);
    }

    public void bothOrNeither(Field<?> one, Field<?> other) {
        if (has(one) != has(other)) {
            throw fail(has(one) ? one : other, one + " and " + other + " go together; add the other");
        }
    }

    public void error(Field<?> field, String cause) {
        context.error(at(field), cause);
    }

    public ReadContext.Abandoned fail(Field<?> field, String cause) {
        return context.fail(at(field), cause);
    }

    void put(Field<?> field, Place at, @Nullable Object value) {
        slots.put(field.name(), new Slot(at, value));
    }

    void reportMissing(Field<?> field) {
        context.error(at(), field + " is missing (" + field.help() + ")");
        put(field, at(), null);
    }
}
