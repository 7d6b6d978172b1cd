package dev.belfry.rules.yaml;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The keys that a map may have. Each is declared once, here, for both the reader and the JSON Schema. */
public final class Shape {
    private static final Map<String, Object> VARIABLE = Map.of("type", "string", "pattern", "\\$\\{");

    private final Map<String, Field<?>> fields = new LinkedHashMap<>();

    /** Starts with the keys that the others have by now. */
    public Shape(Shape... others) {
        for (Shape other : others) {
            fields.putAll(other.fields);
        }
    }

    public <T> Field<T> optional(String name, Type<T> type, String help) {
        return add(Field.optional(name, type, help));
    }

    public <T> Field<T> required(String name, Type<T> type, String help) {
        return add(new Field<>(name, type, help, true));
    }

    public <T> Field<T> add(Field<T> field) {
        fields.put(field.name(), field);
        return field;
    }

    public Type<Fields> type() {
        return new Type<>((node, context) -> read(Types.MAPPING.parser().apply(node, context), context), this::schema);
    }

    public Fields read(Node.Mapping mapping, ReadContext context) {
        Fields read = new Fields(mapping, context);
        for (Node.Entry entry : mapping.entries()) {
            Field<?> field = fields.get(entry.key().text().toLowerCase(Locale.ROOT));
            if (field == null) {
                reportUnknown(entry, read);
            } else {
                read.put(field, entry.value().at(), field.type().read(entry.value(), context));
            }
        }
        for (Field<?> field : fields.values()) {
            if (field.required() && !read.has(field)) {
                read.reportMissing(field);
            }
        }
        return read;
    }

    private void reportUnknown(Node.Entry entry, Fields read) {
        String key = entry.key().text();
        Place at = entry.key().at();
        if (entry.value() instanceof Node.Scalar value
                && value.isMissing()
                && value.at().column() <= at.column() + key.length()) {
            read.context()
                    .error(at, "expected \"key: value\"; inside { }, put quotes around a value that holds a comma");
            return;
        }
        Optional<Field<?>> parent = fields.values().stream()
                .filter(field -> field.type().schema().get().get("properties") instanceof Map<?, ?> keys
                        && keys.containsKey(key))
                .findFirst();
        read.context()
                .error(
                        at,
                        parent.map(field -> "\"" + key + "\" belongs under " + field)
                                .orElseGet(() -> Spelling.unknown("key", key, fields.keySet())));
        // The key that was meant is not also reported as missing.
        Spelling.closest(key, fields.keySet())
                .map(fields::get)
                .filter(meant -> !read.has(meant))
                .ifPresent(meant -> read.put(meant, at, null));
    }

    private Map<String, Object> schema() {
        Map<String, Object> properties = new LinkedHashMap<>();
        fields.forEach((name, field) -> properties.put(
                name,
                Map.of(
                        "description",
                        field.help(),
                        "anyOf",
                        List.of(field.type().schema().get(), VARIABLE))));
        List<String> required = fields.values().stream()
                .filter(Field::required)
                .map(Field::name)
                .toList();
        return Map.of("type", "object", "properties", properties, "required", required, "additionalProperties", false);
    }
}
