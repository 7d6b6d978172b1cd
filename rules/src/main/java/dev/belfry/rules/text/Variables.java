package dev.belfry.rules.text;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code ${name}} and {@code ${name:form}} in text. No other use of a dollar sign means anything. */
public final class Variables {
    public static final Pattern PATTERN = Pattern.compile("\\$\\{([\\p{L}_][\\p{L}\\p{N}_]*+)(?::(\\w++))?}");

    /** One mention of a variable. */
    public record Use(String typed, String name, @Nullable String form) {
        public boolean hasForm(String wanted) {
            return wanted.equalsIgnoreCase(form);
        }

        /** @throws IllegalArgumentException if there is no such variable */
        public @Nullable String valueIn(Map<String, ? extends @Nullable String> values) {
            if (values.containsKey(name)) {
                return values.get(name);
            }
            for (Map.Entry<String, ? extends @Nullable String> entry : values.entrySet()) {
                if (entry.getKey().equalsIgnoreCase(name)) {
                    return entry.getValue();
                }
            }
            throw new IllegalArgumentException("unknown variable " + typed + "; "
                    + (values.isEmpty()
                            ? "variables come from for_each or a template's params, never from the environment"
                            : "the variables are "
                                    + values.keySet().stream().limit(20).collect(Collectors.joining(", "))));
        }

        /** @throws IllegalArgumentException if there is no such variable, or it is NULL */
        public String textIn(Map<String, ? extends @Nullable String> values) {
            String value = valueIn(values);
            if (value == null) {
                throw new IllegalArgumentException(typed + " is NULL");
            }
            return value;
        }
    }

    private Variables() {}

    /** Plain text with its variables filled. A name for which there is no value stays as typed. */
    public static String fill(String text, Function<String, @Nullable String> values) {
        return replace(text, use -> Objects.requireNonNullElse(values.apply(use.name()), use.typed()));
    }

    /** Replaces in one pass, so that a value is never searched for more variables. */
    public static String replace(String text, Function<Use, String> replacement) {
        return text.contains("${")
                ? PATTERN.matcher(text).replaceAll(match -> Matcher.quoteReplacement(replacement.apply(use(match))))
                : text;
    }

    public static List<Use> in(String text) {
        return text.contains("${")
                ? PATTERN.matcher(text).results().map(Variables::use).toList()
                : List.of();
    }

    /** The variable that the text consists of, if it is nothing else. */
    public static Optional<Use> only(String text) {
        return in(text).stream().findFirst().filter(use -> use.typed().equals(text));
    }

    /** A value for each variable of the text that is fit to stand anywhere. */
    public static Map<String, @Nullable String> placeholders(String text) {
        Map<String, @Nullable String> values = new HashMap<>();
        in(text).forEach(use -> values.put(use.name(), "0"));
        return values;
    }

    private static Use use(MatchResult match) {
        return new Use(match.group(), match.group(1), match.group(2));
    }
}
