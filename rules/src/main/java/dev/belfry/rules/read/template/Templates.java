package dev.belfry.rules.read.template;

import dev.belfry.rules.yaml.Spelling;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The templates that one author may use: a team's own, then the operator's, then the packs. Nobody else may use a
 * team's, or the team could change what their monitors read.
 */
public record Templates(Map<String, Template> own, Map<String, Template> operators) {
    /** @throws IllegalArgumentException if there is none of that name */
    public Template get(String name) {
        return Optional.ofNullable(own.getOrDefault(name, operators.get(name)))
                .or(() -> Packs.template(name))
                .orElseThrow(() -> new IllegalArgumentException(Spelling.unknown("template or pack", name, names())));
    }

    private List<String> names() {
        return Stream.of(own.keySet(), operators.keySet(), Packs.names())
                .flatMap(Collection::stream)
                .distinct()
                .toList();
    }
}
