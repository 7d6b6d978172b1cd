package dev.belfry.engine.querying.dbt;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.belfry.rules.yaml.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streams through a manifest. Most of one is SQL, column documentation and macros, which are passed over. */
public final class ManifestReader {
    private static final int OLDEST_VERSION = 10;
    private static final int NEWEST_VERSION = 12;
    private static final int MOST_NODES = 500_000;
    private static final Pattern SCHEMA = Pattern.compile("/dbt/([\\w-]+)/v(\\d{1,4})\\.json$");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> USED = Set.of(
            "attached_node",
            "config",
            "depends_on",
            "description",
            "freshness",
            "group",
            "label",
            "loaded_at_field",
            "loaded_at_query",
            "meta",
            "name",
            "owner",
            "relation_name",
            "resource_type",
            "source_meta",
            "source_name",
            "test_metadata",
            "unique_id",
            "url",
            "version");

    private final JsonParser parser;
    private final Map<String, Manifest.Model> models = new HashMap<>();
    private final List<Manifest.DataTest> tests = new ArrayList<>();
    private final List<Manifest.Exposure> exposures = new ArrayList<>();
    private final Map<String, String> groupOwners = new HashMap<>();
    private int nodes;

    private ManifestReader(JsonParser parser) {
        this.parser = parser;
    }

    /** @throws IllegalArgumentException with the file's name and what is wrong with it */
    public static Manifest read(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException(
                    Files.exists(file)
                            ? file + " is not a file; name the manifest.json in dbt's target folder"
                            : "there is no " + file + "; `dbt parse` writes it");
        }
        try (JsonParser parser = JSON.createParser(Files.newInputStream(file))) {
            return new ManifestReader(parser).manifest();
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(file + " " + notJson(e), e);
        } catch (IOException e) {
            throw new IllegalArgumentException(file + " cannot be read: " + TextFiles.reason(e), e);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + " " + e.getMessage(), e);
        }
    }

    private static String notJson(JsonProcessingException e) {
        JsonLocation at = e.getLocation();
        if (at == null) {
            return "is not a dbt manifest: " + e.getOriginalMessage();
        }
        return e.getOriginalMessage().contains("end-of-input")
                ? "ends in the middle; dbt may still be writing it"
                : "is not valid JSON, at line %s, column %s".formatted(at.getLineNr(), at.getColumnNr());
    }

    private Manifest manifest() throws IOException {
        JsonToken first = parser.nextToken();
        if (first != JsonToken.START_OBJECT) {
            throw new IllegalArgumentException(first == null ? "is empty" : "is not a dbt manifest");
        }
        String project = null;
        for (String section; (section = nextField()) != null; ) {
            switch (section) {
                case "metadata" -> project = project(JSON.readTree(parser));
                case "nodes", "sources" -> eachNode(node -> add(node, true));
                case "disabled" -> eachNode(node -> add(node, false));
                case "exposures" -> eachNode(this::addExposure);
                case "groups" -> eachNode(this::addGroup);
                default -> parser.skipChildren();
            }
        }
        if (project == null) {
            throw new IllegalArgumentException("is not a dbt manifest: it has no metadata");
        }
        return new Manifest(project, models, tests, exposures, groupOwners);
    }

    private static String project(JsonNode metadata) {
        Matcher schema = SCHEMA.matcher(metadata.path("dbt_schema_version").asText(""));
        if (!schema.find()) {
            throw new IllegalArgumentException("is not a dbt manifest: it has no dbt_schema_version");
        }
        if (!schema.group(1).equals("manifest")) {
            throw new IllegalArgumentException(
                    "is dbt's " + schema.group(1) + " file; name the manifest.json beside it");
        }
        int version = Integer.parseInt(schema.group(2));
        if (version < OLDEST_VERSION || version > NEWEST_VERSION) {
            throw new IllegalArgumentException(
                    "is a manifest of version %s; Belfry reads versions %s to %s, which dbt writes from 1.6 on"
                            .formatted(version, OLDEST_VERSION, NEWEST_VERSION));
        }
        return metadata.path("project_name").asText("dbt");
    }

    /** Moves to the next field's value. Null at the end of the object. */
    private @Nullable String nextField() throws IOException {
        String name = parser.nextFieldName();
        if (name != null) {
            parser.nextToken();
        }
        return name;
    }

    /** A section maps each id to its node, or under {@code disabled} to a list of nodes. */
    private void eachNode(Consumer<JsonNode> take) throws IOException {
        if (parser.hasToken(JsonToken.VALUE_NULL)) {
            return;
        }
        requireObject();
        while (nextField() != null) {
            if (parser.hasToken(JsonToken.START_ARRAY)) {
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    take.accept(usedFields());
                }
            } else {
                take.accept(usedFields());
            }
        }
    }

    private JsonNode usedFields() throws IOException {
        requireObject();
        if (++nodes > MOST_NODES) {
            throw new IllegalArgumentException("has more than 500,000 nodes");
        }
        ObjectNode node = JSON.createObjectNode();
        for (String field; (field = nextField()) != null; ) {
            if (USED.contains(field)) {
                node.set(field, JSON.readTree(parser));
            } else {
                parser.skipChildren();
            }
        }
        return node;
    }

    private void requireObject() throws IOException {
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            throw new IllegalArgumentException(
                    "is not a dbt manifest: " + parser.getParsingContext().pathAsPointer() + " is not an object");
        }
    }

    private void add(JsonNode node, boolean listedAsEnabled) {
        boolean enabled = listedAsEnabled && node.path("config").path("enabled").asBoolean(true);
        switch (node.path("resource_type").asText()) {
            case "test" -> tests.add(test(node, enabled));
            case "model", "seed", "snapshot", "source" -> {
                if (enabled) {
                    Manifest.Model model = model(node);
                    models.put(model.id(), model);
                }
            }
            default -> {}
        }
    }

    private static Manifest.Model model(JsonNode node) {
        String source = text(node.path("source_name"));
        String version = text(node.path("version"));
        boolean ephemeral = node.path("config").path("materialized").asText().equals("ephemeral");
        return new Manifest.Model(
                node.path("unique_id").asText(),
                (source == null ? "" : source + ".")
                        + node.path("name").asText()
                        + (version == null ? "" : ".v" + version),
                ephemeral ? null : text(node.path("relation_name")),
                parents(node),
                text(setting(node, "group")),
                metaOwner(node),
                source == null ? null : freshness(node));
    }

    private static Manifest.Freshness freshness(JsonNode source) {
        JsonNode limits = setting(source, "freshness");
        return new Manifest.Freshness(
                limits.path("warn_after"),
                limits.path("error_after"),
                text(limits.path("filter")),
                text(setting(source, "loaded_at_field")),
                text(setting(source, "loaded_at_query")));
    }

    private static Manifest.DataTest test(JsonNode node, boolean enabled) {
        JsonNode config = node.path("config");
        return new Manifest.DataTest(
                node.path("name").asText(),
                kind(node),
                node.path("test_metadata").path("kwargs"),
                text(node.path("attached_node")),
                parents(node),
                text(node.path("description")),
                metaOwner(node),
                new Manifest.Settings(
                        enabled,
                        config.path("severity").asText().equalsIgnoreCase("warn"),
                        text(config.path("where")),
                        config.path("warn_if").asText("!= 0"),
                        config.path("error_if").asText("!= 0"),
                        config.path("fail_calc").asText("count(*)"),
                        config.path("limit").asLong(Long.MAX_VALUE)));
    }

    /** A project's own macro replaces dbt's test of the same name, so the package of the macro decides. */
    private static @Nullable String kind(JsonNode test) {
        String name = text(test.path("test_metadata").path("name"));
        if (name == null) {
            return null;
        }
        String owner = texts(test.path("depends_on").path("macros"))
                .filter(macro -> macro.startsWith("macro.") && macro.endsWith(".test_" + name))
                .map(macro -> macro.substring("macro.".length(), macro.indexOf('.', "macro.".length()) + 1))
                .findFirst()
                .orElse(test.path("test_metadata").path("namespace").asText("dbt") + ".");
        return owner.equals("dbt.") ? name : owner + name;
    }

    private void addExposure(JsonNode node) {
        exposures.add(new Manifest.Exposure(
                Objects.requireNonNullElse(
                        text(node.path("label")), node.path("name").asText()),
                text(node.path("url")),
                parents(node)));
    }

    private void addGroup(JsonNode node) {
        String owner = owner(node.path("owner"));
        if (owner != null) {
            groupOwners.put(node.path("name").asText(), owner);
        }
    }

    private static @Nullable String metaOwner(JsonNode node) {
        return Stream.of(node.path("config").path("meta"), node.path("meta"), node.path("source_meta"))
                .flatMap(meta -> Stream.ofNullable(owner(meta.path("owner"))))
                .findFirst()
                .orElse(null);
    }

    /** An owner is text, a list, or a map of {@code name} and {@code email}, which is again text or a list. */
    private static @Nullable String owner(JsonNode owner) {
        String name = joined(owner.isObject() ? owner.path("name") : owner);
        String email = joined(owner.path("email"));
        if (name.isEmpty() || email.isEmpty()) {
            return (name + email).isEmpty() ? null : name + email;
        }
        return name + " (" + email + ")";
    }

    private static String joined(JsonNode value) {
        return texts(value).collect(Collectors.joining(", "));
    }

    private static List<String> parents(JsonNode node) {
        return texts(node.path("depends_on").path("nodes")).distinct().toList();
    }

    /** Newer manifests have moved some fields under {@code config}. */
    private static JsonNode setting(JsonNode node, String name) {
        return node.hasNonNull(name) ? node.path(name) : node.path("config").path(name);
    }

    private static Stream<String> texts(JsonNode oneOrList) {
        return (oneOrList.isArray() ? oneOrList.valueStream() : Stream.of(oneOrList))
                .flatMap(item -> Stream.ofNullable(text(item)));
    }

    private static @Nullable String text(JsonNode value) {
        return value.isNull() || value.asText().isBlank()
                ? null
                : value.asText().strip();
    }
}
