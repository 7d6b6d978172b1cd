package dev.belfry.rules.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a notification says besides the key and the value. Text may still hold {@code ${value}}, {@code ${limit}} and
 * key names.
 *
 * @param explain the columns whose values may account for a breach
 */
public record Wording(
        @Nullable String summary,
        @Nullable String description,
        @Nullable String runbook,
        @Nullable String owner,
        Map<String, String> labels,
        List<Named> show,
        List<Named> explain) {

    public static final Wording NONE = new Wording(null, null, null, null, Map.of(), List.of(), List.of());
}
