package dev.belfry.engine.querying.dbt;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Belfry uses of a dbt project's {@code manifest.json}. Nodes refer to one another by dbt's unique id.
 *
 * @param groupOwners the owner of each group that has one
 */
public record Manifest(
        String project,
        Map<String, Model> models,
        List<DataTest> tests,
        List<Exposure> exposures,
        Map<String, String> groupOwners) {

    /**
     * A model, seed, snapshot or source table.
     *
     * @param name as dbt shows it: {@code orders}, {@code orders.v2}, or {@code shop.orders} for a source
     * @param relation the table, as SQL; null for an ephemeral model
     * @param owner from its {@code meta}
     */
    public record Model(
            String id,
            String name,
            @Nullable String relation,
            List<String> parents,
            @Nullable String group,
            @Nullable String owner,
            @Nullable Freshness freshness) {}

    /** A source's limits, each a map of {@code count} and {@code period} in which anything may be null. */
    public record Freshness(
            JsonNode warnAfter,
            JsonNode errorAfter,
            @Nullable String filter,
            @Nullable String loadedAtField,
            @Nullable String loadedAtQuery) {}

    /**
     * @param kind such as {@code unique} or {@code dbt_utils.recency}; null for a singular test, which is a file of SQL
     * @param attachedTo null for a test on a source
     */
    public record DataTest(
            String name,
            @Nullable String kind,
            JsonNode arguments,
            @Nullable String attachedTo,
            List<String> parents,
            @Nullable String description,
            @Nullable String owner,
            Settings settings) {}

    /** The part of a test's {@code config} that decides when it fails. */
    public record Settings(
            boolean enabled,
            boolean onlyWarns,
            @Nullable String where,
            String warnIf,
            String errorIf,
            String failCalc,
            long limit) {}

    /** A dashboard, notebook or application that reads some models. */
    public record Exposure(String label, @Nullable String url, List<String> parents) {}

    /** A model has no owner of its own in dbt, so teams write one in its {@code meta} or give it a group. */
    public @Nullable String ownerOf(Model model) {
        return model.owner() != null || model.group() == null ? model.owner() : groupOwners.get(model.group());
    }
}
