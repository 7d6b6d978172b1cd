package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.engine.interfaces.web.api.ApiJson;
import dev.belfry.engine.interfaces.web.route.Router;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

class OpenApiTest {
    private static final String BROKEN = """
              - {name: broken, which: {table: queues}, what: {measure: max(nothing), above: 1}, who: [pager], every: 1m}
            """;

    private Site site;
    private JsonNode description;

    @BeforeEach
    void start(@TempDir Path home) throws IOException {
        site = new Site(home, TestNode.DEEP + BROKEN);
        description = ApiJson.MAPPER.valueToTree(
                new Yaml().load(site.api("GET", "/openapi.yaml", "").body()));
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @Test
    void itDescribesExactlyTheRoutesOfTheApi() {
        List<String> routes = site.server.endpoints().stream()
                .filter(route -> route.path.startsWith(Router.API))
                .map(route -> route.method.name() + " " + route.path)
                .toList();

        assertThat(description.get("paths").properties().stream()
                        .flatMap(path -> names(path.getValue()).stream()
                                .map(method -> method.toUpperCase(Locale.ROOT) + " " + Router.API + path.getKey())))
                .containsExactlyInAnyOrderElementsOf(routes);
    }

    @Test
    void answersHaveTheFieldsThatItDescribes() throws IOException {
        site.after("a,50");

        assertAnswers("post", "/acknowledgements", "{\"monitor\": \"deep\", \"author\": \"job\"}");
        assertAnswers(
                "post",
                "/silences",
                "{\"monitor\": \"deep\", \"author\": \"job\", \"reason\": \"x\", \"for\": \"1h\"}");
        assertAnswers("post", "/marks", "{\"monitor\": \"deep\", \"author\": \"job\", \"mark\": \"real\"}");
        assertAnswers("get", "/review", "");
        assertAnswers("post", "/deliveries/retry", "");
        for (String path : List.of(
                "/status",
                "/alerts",
                "/coverage",
                "/monitors/{name}/why",
                "/silences",
                "/deliveries",
                "/login-link",
                "/audit",
                "/me")) {
            assertAnswers("get", path, "");
        }
        assertThat(description.at("/components/schemas/Moment/properties/kind/enum"))
                .isEqualTo(ApiJson.MAPPER.valueToTree(TimelineEntry.Kind.values()));
    }

    private void assertAnswers(String method, String path, String body) throws IOException {
        Site.Answer answer = site.api(method.toUpperCase(Locale.ROOT), path.replace("{name}", "deep"), body);
        JsonNode response = resolved(
                description.get("paths").get(path).get(method).get("responses").get(String.valueOf(answer.status())));
        assertFits(answer.json(), response.at("/content/application~1json/schema"));
    }

    private void assertFits(JsonNode value, JsonNode reference) {
        JsonNode schema = resolved(reference);
        if (schema.has("properties")) {
            assertThat(names(value)).containsExactlyInAnyOrderElementsOf(names(schema.get("properties")));
            value.properties()
                    .forEach(field -> assertFits(
                            field.getValue(), schema.get("properties").get(field.getKey())));
        } else if (schema.has("enum")) {
            assertThat(schema.get("enum")).contains(value);
        } else {
            assertThat(schema.get("type").toString().replace("integer", "number"))
                    .as("the type of %s", value)
                    .contains(value.getNodeType().name().toLowerCase(Locale.ROOT));
        }
        if (schema.has("items")) {
            value.forEach(item -> assertFits(item, schema.get("items")));
        }
    }

    private JsonNode resolved(JsonNode node) {
        return node.has("$ref")
                ? description.requiredAt(node.get("$ref").asText().substring(1))
                : node;
    }

    private static List<String> names(JsonNode object) {
        return object.properties().stream().map(Map.Entry::getKey).toList();
    }
}
