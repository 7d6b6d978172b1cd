package dev.belfry.engine.querying.dbt;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Writes a manifest. Further fields are given as JSON without the outer braces, in which `backticks` are quotes. */
public final class DbtProject {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    private final ObjectNode root = fields("""
            metadata: {dbt_schema_version: `https://schemas.getdbt.com/dbt/manifest/v12.json`, project_name: `shop`},
            macros: {`macro.dbt.test_unique`: {macro_sql: `select 1`}}, disabled: null""");

    public DbtProject model(String name, String more, String... parents) {
        return node("nodes", "model", name, relation(name) + more, parents);
    }

    public DbtProject source(String name, String more) {
        return node(
                "sources",
                "source",
                "app." + name,
                relation(name) + "source_name: `app`, name: `" + name + "`," + more);
    }

    /** The test is attached to the last parent, if that is a model. */
    public DbtProject test(String name, String kind, String arguments, String config, String... parents) {
        String own = parents[parents.length - 1];
        String[] parts = kind.split("\\.", 2);
        return node(
                "nodes",
                "test",
                name,
                "attached_node: %s, config: {%s}, test_metadata: {name: `%s`, namespace: %s, kwargs: {%s}},"
                        .formatted(
                                own.startsWith("model.") ? "`" + own + "`" : null,
                                config,
                                parts[parts.length - 1],
                                parts.length > 1 ? "`" + parts[0] + "`" : null,
                                arguments),
                parents);
    }

    public DbtProject node(String section, String type, String name, String more, String... parents) {
        String id = type + ".shop." + name;
        ObjectNode node = root.withObjectProperty(section)
                .putObject(id)
                .put("unique_id", id)
                .put("resource_type", type)
                .put("name", name);
        List.of(parents).forEach(node.putObject("depends_on").putArray("nodes")::add);
        node.setAll(fields(more.replaceAll(",$", "")));
        return this;
    }

    public String json() {
        return root.toString();
    }

    private static String relation(String name) {
        return "relation_name: `\\`shop\\`.\\`main\\`.\\`" + name + "\\``,";
    }

    private static ObjectNode fields(String text) {
        try {
            return (ObjectNode) JSON.readTree("{" + text.replace('`', '"') + "}");
        } catch (JsonProcessingException e) {
            throw new AssertionError(text, e);
        }
    }
}
