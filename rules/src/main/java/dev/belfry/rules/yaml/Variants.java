package dev.belfry.rules.yaml;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Maps whose {@code type} says which other keys they have. */
public final class Variants {
    private static final String KEY = "type";

    private final Map<String, Shape> shapes = new LinkedHashMap<>();

    /** The shape of one more type, starting with the keys of the others given. */
    public Shape add(String type, Shape... common) {
        Shape shape = new Shape(common);
        shape.required(KEY, Types.keyword(List.of(type)), "which kind this is");
        shapes.put(type, shape);
        return shape;
    }

    public record Variant(String type, Fields fields) {}

    public Type<Variant> type() {
        return new Type<>(
                this::read,
                () -> Map.of(
                        "anyOf",
                        shapes.values().stream()
                                .map(shape -> shape.type().schema().get())
                                .toList()));
    }

    private Variant read(Node node, ReadContext context) {
        Node.Mapping mapping = Types.MAPPING.parser().apply(node, context);
        Node typed = mapping.get(KEY);
        if (typed == null) {
            throw new IllegalArgumentException(
                    "\"type\" is missing; choose from " + String.join(", ", shapes.keySet()));
        }
        String type =
                ReadContext.need(Types.keyword(shapes.keySet()).read(typed, context.resolving(Node.Scalar::text)));
        return new Variant(type, Objects.requireNonNull(shapes.get(type)).read(mapping, context));
    }
}
