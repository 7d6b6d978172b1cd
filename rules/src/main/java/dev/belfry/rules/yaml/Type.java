package dev.belfry.rules.yaml;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a value is read, and the JSON Schema that tells an editor the same. */
public record Type<T>(BiFunction<Node, ReadContext, T> parser, Supplier<Map<String, Object>> schema) {
    /** Null if the value is wrong, which is then reported, or not known yet. */
    public @Nullable T read(Node node, ReadContext context) {
        return context.attempt(node.at(), () -> parser.apply(node, context));
    }

    /** @param convert throws an {@link IllegalArgumentException} that says what is wrong */
    public <R> Type<R> map(Function<T, R> convert) {
        return new Type<>((node, context) -> convert.apply(parser.apply(node, context)), schema);
    }

    public Type<T> where(Predicate<T> holds, String otherwise) {
        return map(value -> {
            if (!holds.test(value)) {
                throw new IllegalArgumentException(otherwise);
            }
            return value;
        });
    }

    public Type<Located<T>> located() {
        return new Type<>((node, context) -> new Located<>(parser.apply(node, context), node.at()), schema);
    }

    /** The same type, with one more keyword in its schema. */
    public Type<T> described(String keyword, Object value) {
        return new Type<>(parser, () -> {
            Map<String, Object> more = new TreeMap<>(schema.get());
            more.put(keyword, value);
            return more;
        });
    }

    /** A list, for which a single item may stand. */
    public Type<List<T>> list() {
        return new Type<>(
                (node, context) -> ReadContext.each(node.asList(), item -> read(item, context)),
                () -> Types.anyOf(Map.of("type", "array", "items", schema.get()), schema.get()));
    }

    /** A map from names of the user's choice, in their order. */
    public Type<Map<String, T>> byName() {
        return new Type<>(
                (node, context) -> {
                    Map<String, T> values = new LinkedHashMap<>();
                    ReadContext.each(Types.MAPPING.parser().apply(node, context).entries(), entry -> {
                        T value = read(entry.value(), context);
                        return value == null
                                ? null
                                : values.computeIfAbsent(
                                        TextFiles.composed(entry.key().text()), name -> value);
                    });
                    return Collections.unmodifiableMap(values);
                },
                () -> Map.of("type", "object", "additionalProperties", schema.get()));
    }

    /** Refuses a longer list or map before it reads any of it. */
    public Type<T> atMost(int items) {
        return new Type<>(
                (node, context) -> {
                    int size = node instanceof Node.Mapping map
                            ? map.entries().size()
                            : node.asList().size();
                    if (size > items) {
                        throw new IllegalArgumentException(
                                String.format(Locale.ROOT, "this lists %,d, and the limit is %,d", size, items));
                    }
                    return parser.apply(node, context);
                },
                schema);
    }

    /** This type, or the other where a map is written. */
    public Type<T> orMap(Type<T> other) {
        return new Type<>(
                (node, context) -> (node instanceof Node.Mapping ? other : this).parser.apply(node, context),
                () -> Types.anyOf(schema.get(), other.schema.get()));
    }

    /** This type, or a word that stands for no value. */
    public Type<Optional<T>> orWord(String word) {
        return new Type<>(
                (node, context) -> node instanceof Node.Scalar scalar
                                && context.text(scalar).strip().equalsIgnoreCase(word)
                        ? Optional.empty()
                        : Optional.of(parser.apply(node, context)),
                () -> Types.anyOf(schema.get(), Map.of("const", word)));
    }

    /** The node itself, to be read later as this type. */
    public Type<Node> later() {
        return new Type<>((node, context) -> node, schema);
    }
}
