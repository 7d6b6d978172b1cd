package dev.belfry.engine.interfaces.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.interfaces.web.api.ApiJson;
import dev.belfry.engine.interfaces.web.route.Router;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The web server of an engine that is turned by hand, and a client that follows no redirect. */
final class Site implements AutoCloseable {
    static final String TOKEN = "the-full-token";
    static final String READ_TOKEN = "the-read-token";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String CONFIG = """
            operators: [ops]
            web: {listen: '127.0.0.1:0', token: %s, read_token: the-read-token, url: '%s'}
            sources:
              db: {type: duckdb, tables: {queues: queues.csv, runs: runs.csv, history: history.csv}}
            destinations:
              pager: {type: log}
              ops: {type: log}
            """;

    record Answer(HttpResponse<String> response) {
        int status() {
            return response.statusCode();
        }

        String body() {
            return response.body();
        }

        String header(String name) {
            return String.join("\n", response.headers().allValues(name));
        }

        JsonNode json() throws IOException {
            return ApiJson.MAPPER.readTree(body());
        }

        String cookie(String name) {
            return first(name + "_\\w+=[^;]*", header("Set-Cookie"));
        }
    }

    /** Someone who is logged in. */
    final class Visitor {
        final String cookie;

        Visitor(String cookie) {
            this.cookie = cookie;
        }

        Answer get(String path) {
            return call("GET", path, "", "Cookie", cookie);
        }

        String proof() {
            return first("(?<=name=\"proof\" value=\")[^\"]+", get("/silences").body());
        }

        /** Fields are names and values in turn. */
        Answer post(String path, String... fields) {
            return form(path, "proof=" + proof() + "&" + encoded(fields), "Cookie", cookie);
        }
    }

    final TestNode node;
    final ChartStore chartStore;
    final WebServer server;

    Site(Path home, String rules) throws IOException {
        this(home, rules, TOKEN, "http://belfry.example.com");
    }

    Site(Path home, String rules, String token, String url) throws IOException {
        this(new TestNode(home, rules)
                .write("belfry.yaml", CONFIG.formatted(token, url))
                .restart());
    }

    Site(TestNode node) throws IOException {
        this.node = node;
        chartStore = new ChartStore(node.engine());
        server = new WebServer(node.engine(), () -> 0, chartStore);
    }

    String url() {
        return "http://127.0.0.1:" + server.port();
    }

    /** Each row is {@code name,depth}. */
    Site after(String... depths) {
        node.depths(depths).minute();
        chartStore.flush(1_000);
        return this;
    }

    List<AlertView> alerts() {
        return Views.of(node.engine(), Caller.OPERATOR).alerts(Selector.of("*"));
    }

    /** Where the last notification links to. */
    String linkedPage() {
        return URI.create(
                        node.last().links().get(node.last().links().size() - 1).url())
                .getRawPath();
    }

    Answer api(String method, String path, String body) {
        return call(method, Router.API + path, body, "Authorization", "Bearer " + TOKEN);
    }

    Answer get(String path) {
        return call("GET", path, "");
    }

    Visitor login(String token) {
        return new Visitor(
                form("/login", encoded("token", token, "name", "on-call")).cookie("belfry_session"));
    }

    Answer form(String path, String body, String... headers) {
        return call(
                "POST",
                path,
                body,
                Stream.concat(Stream.of("Content-Type", "application/x-www-form-urlencoded"), Stream.of(headers))
                        .toArray(String[]::new));
    }

    Answer call(String method, String path, String body, String... headers) {
        var request = HttpRequest.newBuilder(URI.create(url() + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        for (int i = 0; i < headers.length; i += 2) {
            request.header(headers[i], headers[i + 1]);
        }
        return new Answer(HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join());
    }

    static String encoded(String... fields) {
        return IntStream.range(0, fields.length / 2)
                .mapToObj(i -> fields[2 * i] + "=" + URLEncoder.encode(fields[2 * i + 1], StandardCharsets.UTF_8))
                .collect(Collectors.joining("&"));
    }

    static String first(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError(pattern + " is not in " + text))
                .group();
    }

    @Override
    public void close() {
        server.close();
        node.close();
    }
}
