package dev.belfry.rules.read.template;

import dev.belfry.rules.read.rule.MonitorKeys;
import dev.belfry.rules.read.which.Scope;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.Node.Entry;
import dev.belfry.rules.yaml.Node.Mapping;
import dev.belfry.rules.yaml.Node.Scalar;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Spelling;
import dev.belfry.rules.yaml.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A named monitor with params.
 *
 * @param params each name and its default, which is a null scalar if the param is required
 * @param builtIn whether it is a pack, whose mistakes are reported where it is used
 */
public record Template(Located<String> name, Map<String, Node> params, Mapping body, boolean builtIn) {
    public static Template read(Node node, ReadContext context) {
        Mapping mapping = ReadContext.need(Types.MAPPING.read(node, context));
        Fields fields = MonitorKeys.TEMPLATE.read(mapping, context.resolving(Scope.UNKNOWN));
        Map<String, Node> params = new LinkedHashMap<>();
        Node declared = fields.get(MonitorKeys.PARAMS);
        if (declared instanceof Mapping defaults) {
            defaults.entries().forEach(entry -> params.put(entry.key().text().toLowerCase(Locale.ROOT), entry.value()));
        } else if (declared != null) {
            ReadContext.need(Types.TEXT.list().read(declared, context))
                    .forEach(name -> params.put(name.toLowerCase(Locale.ROOT), new Scalar(declared.at(), "", true)));
        }
        List<Entry> body = mapping.entries().stream()
                .filter(entry -> !entry.is(MonitorKeys.NAME.name()) && !entry.is(MonitorKeys.PARAMS.name()))
                .toList();
        return new Template(
                new Located<>(fields.need(MonitorKeys.NAME), fields.at(MonitorKeys.NAME)),
                params,
                mapping.with(body),
                false);
    }

    Template asPack(String fullName) {
        return new Template(new Located<>(fullName, name.at()), params, body, true);
    }

    /** The params that have no default. */
    List<String> required() {
        return withoutValue(params);
    }

    public Overlay.Filled fill(@Nullable Node with, Place use, ReadContext context) {
        Map<String, Node> values = new LinkedHashMap<>(params);
        List<Entry> given = with == null
                ? List.of()
                : ReadContext.need(Types.MAPPING.read(with, context)).entries();
        ReadContext.each(
                given,
                entry -> context.attempt(entry.key().at(), () -> {
                    String param = entry.key().text().toLowerCase(Locale.ROOT);
                    Spelling.lookUp("param", param, params);
                    return values.put(param, entry.value());
                }));
        List<String> missing = withoutValue(values);
        if (!missing.isEmpty()) {
            throw context.fail(
                    use,
                    name.value() + " needs " + String.join(" and ", missing) + "; add with: {"
                            + String.join(": ..., ", missing) + ": ...}");
        }
        return new Params(values, builtIn ? use : null, context).fill(body);
    }

    private static List<String> withoutValue(Map<String, Node> params) {
        return params.entrySet().stream()
                .filter(param -> param.getValue() instanceof Scalar scalar && scalar.isNull())
                .map(Map.Entry::getKey)
                .toList();
    }
}
