package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.TEXT;
import static dev.belfry.rules.yaml.Types.keyword;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.sql.TypeAliases;
import dev.belfry.rules.yaml.Field;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * @param required column names and types as typed; empty to compare with the stored schema
 * @param allowsAdded whether a column that the stored schema lacks is fine, as for {@code schema: compatible}
 */
public record Schema(Map<String, String> required, boolean allowsAdded) implements Criterion {
    private static final Field<Schema> SCHEMA = Field.optional(
            "schema",
            keyword(List.of("unchanged", "compatible"))
                    .map(word -> new Schema(Map.of(), word.equals("compatible")))
                    .orMap(TEXT.byName()
                            .where(columns -> !columns.isEmpty(), "name at least one column")
                            .map(columns -> new Schema(columns, true))),
            "unchanged, compatible (which allows added columns), or the required columns and their types");
    static final CriterionKind KIND = new CriterionKind(SCHEMA, List.of(), Schema::read);

    private static Criterion read(What what) {
        Schema typed = what.keys().need(SCHEMA);
        Map<String, String> required = new LinkedHashMap<>(typed.required);
        required.replaceAll(
                (name, type) -> TypeAliases.resolve(what.which().rowSql().syntax(), type));
        return new Schema(Collections.unmodifiableMap(required), typed.allowsAdded);
    }

    @Override
    public boolean hasPast() {
        return false;
    }
}
