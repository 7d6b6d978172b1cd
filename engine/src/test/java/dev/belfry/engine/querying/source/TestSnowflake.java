package dev.belfry.engine.querying.source;

import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.postRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.extension.Extension;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A stand-in on loopback that the real Snowflake driver talks to. It runs no SQL, and answers as it is told. */
public final class TestSnowflake implements AutoCloseable {
    public static final String LOGIN = "/session/v1/login-request";
    public static final String QUERY = "/queries/v1/query-request";
    public static final String ABORT = "/queries/v1/abort-request";

    private static final ObjectMapper JSON = new ObjectMapper();

    private final WireMockServer server;

    public TestSnowflake(Extension... extensions) {
        server = new WireMockServer(
                options().bindAddress("127.0.0.1").dynamicPort().extensions(extensions));
        server.start();
        server.stubFor(post(WireMock.anyUrl()).atPriority(9).willReturn(okJson("{\"success\": true}")));
        answer(LOGIN, okJson("""
                {"success": true, "data": {"token": "session", "masterToken": "master", "parameters": [
                  {"name": "AUTOCOMMIT", "value": true}, {"name": "TIMEZONE", "value": "UTC"},
                  {"name": "CLIENT_TELEMETRY_ENABLED", "value": false}, {"name": "DATE_OUTPUT_FORMAT", "value": "YYYY-MM-DD"}]}}"""));
    }

    public WireMockServer server() {
        return server;
    }

    /** Replaces the answer at one path. */
    public void answer(String path, ResponseDefinitionBuilder response) {
        server.stubFor(post(urlPathEqualTo(path)).willReturn(response));
    }

    /** The bodies that were posted to one path, oldest first. */
    public List<JsonNode> requests(String path) {
        return server.findAll(postRequestedFor(urlPathEqualTo(path))).stream()
                .map(request -> parse(request.getBodyAsString()))
                .toList();
    }

    /**
     * A result in JSON.
     *
     * @param columns each a name, a wire type and perhaps a scale, as in {@code "TOTAL fixed 2"}
     * @param rows wire strings, such as seconds since the epoch for a timestamp
     */
    public static ResponseDefinitionBuilder result(List<String> columns, List<List<String>> rows) {
        return result(columns, Map.of("queryResultFormat", "json", "rowset", rows));
    }

    public static ResponseDefinitionBuilder arrowResult(List<String> columns, byte[] stream) {
        return result(
                columns,
                Map.of(
                        "queryResultFormat",
                        "arrow",
                        "rowsetBase64",
                        Base64.getEncoder().encodeToString(stream)));
    }

    public static ResponseDefinitionBuilder failure(String code, String sqlState, String message) {
        return okJson(JSON.valueToTree(Map.of(
                        "success",
                        false,
                        "code",
                        code,
                        "message",
                        message,
                        "data",
                        Map.of("errorCode", code, "sqlState", sqlState, "queryId", "q")))
                .toString());
    }

    /** A source that signs in with a token. */
    public SourceConfig config(String name) {
        return config(name, null, new Secret("programmatic-token"));
    }

    /** A source that signs in with a new key pair, kept in this folder. */
    public SourceConfig keyPairConfig(String name, Path folder) throws IOException, GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        String key = Base64.getMimeEncoder()
                .encodeToString(generator.generateKeyPair().getPrivate().getEncoded());
        return config(
                name,
                Files.writeString(
                        folder.resolve("key.p8"),
                        "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----\n"),
                null);
    }

    /** With the property {@code ssl: off}. */
    public String url() {
        return "jdbc:snowflake://127.0.0.1:" + server.port();
    }

    @Override
    public void close() {
        server.stop();
    }

    private SourceConfig config(String name, Path key, Secret token) {
        Map<String, Secret> properties =
                Map.of("ssl", new Secret("off"), "disablePlatformDetection", new Secret("true"));
        return TestSources.source(
                name,
                Syntax.SNOWFLAKE,
                new SourceConfig.Snowflake(
                        "acme.eu-west-1",
                        "BELFRY",
                        url(),
                        "MONITOR_XS",
                        "READER",
                        "OPS",
                        "PUBLIC",
                        key,
                        null,
                        token,
                        properties));
    }

    private static ResponseDefinitionBuilder result(List<String> columns, Map<String, Object> rows) {
        List<Map<String, Object>> types = columns.stream()
                .map(column -> (column + " 0").split(" ", -1))
                .map(words -> Map.<String, Object>of(
                        "name",
                        words[0],
                        "type",
                        words[1],
                        "precision",
                        38,
                        "scale",
                        Integer.valueOf(words[2]),
                        "nullable",
                        true))
                .toList();
        Map<String, Object> data = new HashMap<>(rows);
        data.putAll(Map.of("queryId", "q", "statementTypeId", 4096, "version", 1, "rowtype", types));
        return okJson(JSON.valueToTree(Map.of("success", true, "data", data)).toString());
    }

    private static JsonNode parse(String body) {
        try {
            return JSON.readTree(body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
