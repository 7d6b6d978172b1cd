package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.notifiers.Notification;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.websocket.WsContext;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Slack's Socket Mode and the methods of its Web API that buttons need, in the shapes that Slack documents. */
final class StandInSlack implements AutoCloseable {
    /** The method, and the text or blocks, of each answer to a click. */
    final List<String> answers = new CopyOnWriteArrayList<>();
    /** By method, the errors or HTTP statuses of its next calls. */
    final Map<String, Queue<String>> failures = new ConcurrentHashMap<>();

    private final BlockingQueue<WsContext> connections = new LinkedBlockingQueue<>();
    private final BlockingQueue<String> frames = new LinkedBlockingQueue<>();
    private final Javalin server = Javalin.create(javalin -> {
                javalin.startup.showJavalinBanner = false;
                javalin.startup.showOldJavalinVersionWarning = false;
                javalin.routes.post("/api/{method}", this::call);
                javalin.routes.ws("/link", socket -> {
                    socket.onConnect(connection -> {
                        connection.send(Map.of("type", "hello", "num_connections", 1));
                        connections.add(connection);
                    });
                    socket.onMessage(frame -> frames.add(frame.message()));
                });
            })
            .start("127.0.0.1", 0);

    String url() {
        return "http://127.0.0.1:" + server.port() + "/api";
    }

    void fail(String method, String... ways) {
        failures.put(method, new ConcurrentLinkedQueue<>(List.of(ways)));
    }

    WsContext nextConnection() throws InterruptedException {
        return Objects.requireNonNull(connections.poll(60, TimeUnit.SECONDS), "Belfry did not connect");
    }

    /** Returns once Belfry has acknowledged the envelope. A user's id says what kind of user it is. */
    void click(WsContext connection, String button, Notification page, String user, Instant at)
            throws InterruptedException {
        String envelope = UUID.randomUUID().toString();
        connection.send(Map.of(
                "type",
                "interactive",
                "envelope_id",
                envelope,
                "accepts_response_payload",
                false,
                "payload",
                Map.of(
                        "type", "block_actions",
                        "team", Map.of("id", "T1"),
                        "user", Map.of("id", user),
                        "container", Map.of("type", "message", "channel_id", "C1", "message_ts", "1.10"),
                        "message",
                                Map.of(
                                        "text",
                                        page.summary(),
                                        "blocks",
                                        List.of(Map.of("type", "divider"), Map.of("type", "actions"))),
                        "actions",
                                List.of(Map.of(
                                        "type",
                                        "button",
                                        "action_id",
                                        button,
                                        "value",
                                        page.incident() + " " + page.monitor(),
                                        "action_ts",
                                        at.getEpochSecond() + ".000200")))));
        assertThat(frames.poll(60, TimeUnit.SECONDS)).isEqualTo("{\"envelope_id\":\"" + envelope + "\"}");
    }

    private void call(Context request) {
        String method = request.pathParam("method");
        boolean opening = method.equals("apps.connections.open");
        String failure = String.valueOf(request.header("Authorization"))
                        .startsWith(opening ? "Bearer xapp-" : "Bearer xoxb-")
                ? failures.getOrDefault(method, new ConcurrentLinkedQueue<>()).poll()
                : "not_allowed_token_type";
        if (failure != null) {
            request.status(failure.matches("\\d+") ? Integer.parseInt(failure) : 200)
                    .header("Retry-After", "0")
                    .json(Map.of("ok", false, "error", failure));
            return;
        }
        String user = String.valueOf(request.formParam("user"));
        if (method.startsWith("chat.")) {
            answers.add(
                    method + " " + Objects.requireNonNullElse(request.formParam("blocks"), request.formParam("text")));
        }
        request.json(
                switch (method) {
                    case "apps.connections.open" ->
                        Map.of("ok", true, "url", "ws://127.0.0.1:" + request.port() + "/link?ticket=1");
                    case "auth.test" -> Map.of("ok", true, "team_id", "T1");
                    case "usergroups.list" ->
                        Map.of(
                                "ok",
                                true,
                                "usergroups",
                                List.of(Map.of("handle", "ads-oncall", "users", List.of("grouped"))));
                    case "users.info" ->
                        Map.of(
                                "ok",
                                true,
                                "user",
                                Map.of(
                                        "id",
                                        user,
                                        "team_id",
                                        user.equals("outsider") ? "T2" : "T1",
                                        "real_name",
                                        "The " + user,
                                        "is_restricted",
                                        user.equals("guest"),
                                        "profile",
                                        Map.of("email", user + "@example.com")));
                    default -> Map.of("ok", true);
                });
    }

    @Override
    public void close() {
        server.stop();
    }
}
