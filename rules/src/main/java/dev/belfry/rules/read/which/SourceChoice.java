package dev.belfry.rules.read.which;

import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads the {@code source} key. */
public final class SourceChoice {
    public static final Shape SHAPE = new Shape();
    public static final Field<List<Located<String>>> SOURCE = SHAPE.optional(
            "source", TEXT.located().list(), "a name, a list or a glob; optional when there is one source");

    private SourceChoice() {}

    /** The sources that a {@code source} key names, of those that rules may read. */
    public static List<SourceConfig> sources(Fields fields, Config config) {
        if (!fields.has(SOURCE)) {
            List<SourceConfig> readable = config.readableSources();
            if (readable.size() != 1) {
                throw fields.fail(
                        SOURCE,
                        readable.isEmpty()
                                ? "there is no source to read; the operator adds one under \"sources\""
                                : "\"source\" is missing; choose from "
                                        + readable.stream()
                                                .map(SourceConfig::name)
                                                .collect(Collectors.joining(", ")));
            }
            return readable;
        }
        Map<String, SourceConfig> named = new LinkedHashMap<>();
        ReadContext.each(
                        fields.need(SOURCE),
                        glob -> fields.context().attempt(glob.at(), () -> matching(glob.value(), config)))
                .forEach(sources -> sources.forEach(source -> named.put(source.name(), source)));
        if (named.isEmpty()) {
            throw fields.fail(SOURCE, "name at least one source");
        }
        return List.copyOf(named.values());
    }

    public static List<SourceConfig> matching(String glob, Config config) {
        List<SourceConfig> matching = config.readableSources(List.of(glob));
        if (matching.isEmpty()) {
            if (config.author() != null) {
                config.author().requireMayRead(glob);
            }
            throw new IllegalArgumentException(
                    config.sources().containsKey(glob)
                            ? glob + " is writable, so only actions may use it; read from another source"
                            : Spelling.unknown(
                                    "source",
                                    glob,
                                    config.readableSources().stream()
                                            .map(SourceConfig::name)
                                            .toList()));
        }
        return matching;
    }
}
