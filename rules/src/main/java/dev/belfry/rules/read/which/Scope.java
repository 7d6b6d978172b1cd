package dev.belfry.rules.read.which;

import dev.belfry.rules.text.Variables;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The variables of one monitor.
 *
 * @param params what a template's code refers to
 * @param row of {@code for_each}: empty without one, and null while the rows are not known
 */
public record Scope(Map<String, Param> params, @Nullable Map<String, @Nullable String> row)
        implements ReadContext.Resolver {
    public static final Scope NONE = new Scope(Map.of(), Map.of());
    public static final Scope UNKNOWN = new Scope(Map.of(), null);

    /**
     * @param text may mention the row's variables; null for a null in a list
     * @param plain whether it was written without quotes
     */
    public record Param(@Nullable String text, boolean plain) {}

    private static final Pattern CONSTANT = Pattern.compile("(?i)true|false|-?(0|[1-9]\\d{0,17})(\\.\\d{1,18})?");
    private static final Pattern NUMBERED = Pattern.compile("([\\p{L}\\p{N}_]{1,200})__\\d++");

    /** What a param is called within code, where each use has a number of its own. */
    public static String numbered(String param, int use) {
        return param + "__" + use;
    }

    @Override
    public @Nullable String resolve(Node.Scalar scalar) {
        if (row == null) {
            return Variables.in(scalar.text()).isEmpty() ? scalar.text() : null;
        }
        return Variables.replace(scalar.text(), use -> use.textIn(row));
    }

    /** Works on a piece of code. A mistake in it names each param as its author did. */
    public String withTypedNames(Supplier<String> step) {
        try {
            return step.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    NUMBERED.matcher(String.valueOf(e.getMessage())).replaceAll(name -> typedName(name.group())), e);
        }
    }

    String typedName(String variable) {
        return params.containsKey(variable) ? NUMBERED.matcher(variable).replaceFirst("$1") : variable;
    }

    /** The values with which to fill a piece of code. */
    public Map<String, @Nullable String> valuesFor(String code) {
        Map<String, @Nullable String> known = row == null ? Variables.placeholders(code + params.values()) : row;
        if (params.isEmpty()) {
            return known;
        }
        Map<String, @Nullable String> values = new LinkedHashMap<>(known);
        params.forEach((name, param) -> values.put(name, param.text() == null ? null : filled(param.text(), known)));
        return values;
    }

    boolean isNullItem(String variable) {
        Param param = params.get(variable);
        return param != null && param.text() == null;
    }

    /** The param's text, if it is a number, true or false that was written without quotes. */
    Optional<String> constant(String variable) {
        return Optional.ofNullable(params.get(variable))
                .filter(Param::plain)
                .map(Param::text)
                .filter(CONSTANT.asMatchPredicate());
    }

    private static @Nullable String filled(String text, Map<String, @Nullable String> row) {
        Optional<Variables.Use> only = Variables.only(text);
        return only.isPresent() ? only.get().valueIn(row) : Variables.replace(text, use -> use.textIn(row));
    }

    /** Text for people, in which other variables stay for the notification to fill. */
    public String words(String text) {
        if (row == null || row.isEmpty()) {
            return text;
        }
        return Variables.replace(
                text,
                use -> row.keySet().stream().anyMatch(use.name()::equalsIgnoreCase)
                        ? Objects.requireNonNullElse(use.valueIn(row), "")
                        : use.typed());
    }
}
