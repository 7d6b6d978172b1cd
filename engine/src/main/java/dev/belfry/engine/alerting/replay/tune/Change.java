package dev.belfry.engine.alerting.replay.tune;

import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.time.Durations;
import java.io.StringReader;
import java.io.StringWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * A setting, a longer {@code for}, or both.
 *
 * @param pendingFor null to leave {@code for} as it is
 */
record Change(Setting setting, @Nullable Duration pendingFor) {

    /** By key, as YAML. */
    Map<String, String> keys() {
        Map<String, String> keys = new LinkedHashMap<>();
        if (!setting.key().isEmpty()) {
            keys.put(setting.key(), setting.value());
        }
        if (pendingFor != null) {
            keys.put("for", Durations.format(pendingFor).replace(" ", ""));
        }
        return keys;
    }

    /** The alert machine does not look at limits, so only {@code for} is put in. */
    Monitor forReplay(Monitor monitor) {
        return pendingFor == null ? monitor : monitor.with(monitor.lifecycle().pendingFor(pendingFor));
    }

    /** The rule's own text with the change. Null if that text cannot stand alone, as when it has an alias. */
    @Nullable
    String applyTo(String rule) {
        var reading = new LoaderOptions();
        reading.setProcessComments(true);
        var writing = new DumperOptions();
        writing.setProcessComments(true);
        writing.setSplitLines(false);
        var yaml = new Yaml(reading, writing);
        try {
            Node root = yaml.compose(new StringReader(rule));
            var monitor = (MappingNode)
                    (root instanceof SequenceNode list ? list.getValue().get(0) : root);
            Function<String, NodeTuple> entry = text -> ((MappingNode) yaml.compose(new StringReader(text)))
                    .getValue()
                    .get(0);
            keys().forEach((key, value) -> {
                if (key.equals("for")) {
                    put(monitor, entry.apply(key + ": " + value));
                } else if (find(monitor, "what").map(NodeTuple::getValueNode).orElse(null)
                        instanceof MappingNode what) {
                    put(what, entry.apply(key + ": " + value));
                } else {
                    put(monitor, entry.apply("what: {" + key + ": " + value + "}"));
                }
            });
            var text = new StringWriter();
            yaml.serialize(root, text);
            return text.toString();
        } catch (YAMLException e) {
            return null;
        }
    }

    private static void put(MappingNode map, NodeTuple entry) {
        List<NodeTuple> entries = map.getValue();
        find(map, ((ScalarNode) entry.getKeyNode()).getValue())
                .ifPresentOrElse(
                        old -> entries.set(entries.indexOf(old), new NodeTuple(old.getKeyNode(), entry.getValueNode())),
                        () -> entries.add(entry));
    }

    private static Optional<NodeTuple> find(MappingNode map, String key) {
        return map.getValue().stream()
                .filter(entry -> entry.getKeyNode() instanceof ScalarNode name
                        && name.getValue().equals(key))
                .findFirst();
    }
}
