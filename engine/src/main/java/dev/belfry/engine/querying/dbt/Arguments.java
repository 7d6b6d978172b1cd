package dev.belfry.engine.querying.dbt;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The arguments of a generic test. Each method throws an {@link IllegalArgumentException} for one it cannot use. */
final class Arguments {
    /** The manifest holds arguments as they were typed. dbt renders these calls even without braces. */
    private static final Pattern JINJA = Pattern.compile("\\{[{%]|^\\s*(env_var|ref|var|source|doc)\\s*\\(");

    private final JsonNode all;
    /** Tables come from the test's parents instead. */
    private final Set<String> used = new HashSet<>(Set.of("model", "to", "compare_model"));

    Arguments(JsonNode all) {
        this.all = all;
    }

    static String rendered(String name, String text) {
        if (JINJA.matcher(text).find()) {
            throw new IllegalArgumentException("its " + name + " holds Jinja, which only dbt can render");
        }
        return text;
    }

    @Nullable
    String optional(String name) {
        JsonNode value = take(name);
        return value.isMissingNode() || value.isNull()
                ? null
                : text(name, value).strip();
    }

    String required(String name) {
        String text = optional(name);
        if (text == null) {
            throw new IllegalArgumentException("it has no " + name);
        }
        return text;
    }

    BigDecimal number(String name, @Nullable String otherwise) {
        String text = otherwise != null && optional(name) == null ? otherwise : required(name);
        if (!text.matches("\\d{1,9}(\\.\\d{1,20})?(E-\\d)?")) {
            throw new IllegalArgumentException("its " + name + " is not a plain number");
        }
        return new BigDecimal(text);
    }

    boolean flag(String name, boolean otherwise) {
        String text = optional(name);
        return text == null ? otherwise : Boolean.parseBoolean(text);
    }

    /** Empty if it is not given. */
    List<String> list(String name) {
        JsonNode value = take(name);
        if (value.isValueNode() && !value.isNull()) {
            text(name, value);
            throw new IllegalArgumentException("its " + name + " is not a list");
        }
        return value.valueStream().map(item -> text(name, item)).toList();
    }

    List<String> requiredList(String name) {
        List<String> items = list(name);
        if (items.isEmpty()) {
            throw new IllegalArgumentException("it has no " + name);
        }
        return items;
    }

    /** An argument that was not read may change what the test means. */
    void requireAllUsed() {
        all.properties().stream()
                .filter(argument -> !used.contains(argument.getKey()))
                .filter(argument -> !argument.getValue().isNull())
                .findFirst()
                .ifPresent(argument -> {
                    throw new IllegalArgumentException("its " + argument.getKey() + " has no equivalent");
                });
    }

    private JsonNode take(String name) {
        used.add(name);
        return all.path(name);
    }

    /** As Jinja prints it. */
    private static String text(String name, JsonNode value) {
        if (!value.isValueNode()) {
            throw new IllegalArgumentException("its " + name + " is not a plain value");
        } else if (value.isBoolean()) {
            return value.asBoolean() ? "True" : "False";
        }
        return rendered(name, value.asText("None"));
    }
}
