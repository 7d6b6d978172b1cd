package dev.belfry.rules.read.rule;

import static dev.belfry.rules.yaml.Types.NAME;

import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Type;
import dev.belfry.rules.yaml.Types;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one entry of {@code depends_on}: a name, or a map that also says which of that monitor's keys count. */
public final class DependencyReader {
    /** @param dependency null if its key is wrong, or waits for the variables of a {@code for_each} row */
    public record Written(Located<String> monitor, Lifecycle.@Nullable Dependency dependency) {}

    /** Empty for {@code any}. */
    private static final Type<Optional<Key>> KEY_OR_ANY = Types.CELL
            .byName()
            .where(parts -> !parts.isEmpty(), "name a key, as in {tbl: revenue}, or write any")
            .map(DependencyReader::key)
            .orWord("any");

    private static final Shape SHAPE = new Shape();
    private static final Field<Located<String>> MONITOR =
            SHAPE.required("monitor", NAME.located(), "the monitor whose alerts mute this one's");
    private static final Field<Optional<Key>> KEY =
            SHAPE.optional("key", KEY_OR_ANY, "which of its keys count, as in {tbl: revenue}, or any");

    static final Type<Written> TYPE =
            NAME.located().map(DependencyReader::named).orMap(SHAPE.type().map(DependencyReader::withKey));

    private DependencyReader() {}

    private static Written named(Located<String> monitor) {
        return new Written(monitor, new Lifecycle.Dependency(monitor.value(), Key.EMPTY, false));
    }

    private static Written withKey(Fields fields) {
        Located<String> monitor = fields.need(MONITOR);
        if (!fields.has(KEY)) {
            return named(monitor);
        }
        return new Written(
                monitor,
                fields.attempt(
                        KEY, key -> new Lifecycle.Dependency(monitor.value(), key.orElse(Key.EMPTY), key.isEmpty())));
    }

    private static Key key(Map<String, Optional<String>> cells) {
        Map<String, @Nullable String> parts = new LinkedHashMap<>();
        cells.forEach((name, value) -> parts.put(name, value.orElse(null)));
        return Key.of(parts);
    }
}
