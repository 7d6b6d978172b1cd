package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * @param required column names and types as typed; empty to compare with the stored schema
 * @param allowsAdded whether a column that the stored schema lacks is fine, as for {@code schema: compatible}
 */
public record Schema(Map<String, String> required, boolean allowsAdded) implements Criterion {
    public Schema withTypes(UnaryOperator<String> respell) {
        Map<String, String> respelled = new LinkedHashMap<>(required);
        respelled.replaceAll((name, type) -> respell.apply(type));
        return new Schema(Collections.unmodifiableMap(respelled), allowsAdded);
    }

    @Override
    public boolean hasPast() {
        return false;
    }
}
