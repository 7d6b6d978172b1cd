package dev.belfry.notifiers.slack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.SendResult.RetryLater;
import dev.belfry.notifiers.http.CallDeadline;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.notifiers.http.HttpClient;
import dev.belfry.notifiers.json.Json;
import dev.belfry.notifiers.text.Redactor;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import okhttp3.Dispatcher;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a Socket Mode connection to Slack open, and hands over the clicks that come by it. */
public final class SocketMode implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SocketMode.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    /** A connection whose ping is not answered by the next one counts as dropped. */
    private static final Duration PING = Duration.ofSeconds(10);
    /** A connection that ends sooner counts as a failure, so that a server which keeps hanging up is not flooded. */
    private static final Duration STEADY = Duration.ofSeconds(10);

    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    private static final int NORMAL_CLOSURE = 1000;

    /** Its methods are called from several threads. */
    public interface Listener {
        /** Stores the click. Slack is told that it has arrived only if this returns. */
        void clicked(Click click);

        void connected();

        void failed(CallFailed failure);
    }

    private final SlackApi api;
    private final Listener listener;
    private final Thread thread = Background.thread(this::run);
    private volatile boolean closed;

    public SocketMode(String appToken, String apiUrl, Listener listener) {
        this.api = new SlackApi(appToken, apiUrl);
        this.listener = listener;
    }

    public void start() {
        thread.start();
    }

    private void run() {
        Deque<Connection> open = new ArrayDeque<>();
        Duration pause = Duration.ZERO;
        try {
            while (!closed) {
                long began = System.nanoTime();
                Duration asked = Duration.ZERO;
                try {
                    hold(open);
                } catch (CallFailed e) {
                    listener.failed(e);
                    asked = e.retryAfter().orElse(asked);
                }
                pause = System.nanoTime() - began > STEADY.toNanos()
                        ? Duration.ZERO
                        : Collections.min(
                                List.of(LONGEST_PAUSE, pause.multipliedBy(2).plus(FIRST_PAUSE)));
                Thread.sleep(Math.max(pause.toMillis(), asked.toMillis()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            open.forEach(connection -> connection.socket.cancel());
        }
    }

    /** Opens a connection, and returns when Slack asks for another. The one before it serves until this one is up. */
    private void hold(Deque<Connection> open) throws CallFailed, InterruptedException {
        String url = api.call("apps.connections.open", Map.of(), CallDeadline.after(TIMEOUT))
                .path("url")
                .asText();
        var connection = new Connection(url);
        open.addLast(connection);
        if (!connection.greetedOrEnded.await(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                || connection.ended.getCount() == 0) {
            open.removeLast().socket.cancel();
            throw new CallFailed(
                    Objects.requireNonNullElse(connection.failure, new RetryLater("Slack's socket did not open")));
        }
        listener.connected();
        while (open.size() > 1) {
            open.removeFirst().socket.close(NORMAL_CLOSURE, null);
        }
        connection.ended.await();
        SendResult failure = connection.failure;
        if (failure != null) {
            throw new CallFailed(failure);
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }

    private final class Connection extends WebSocketListener {
        final CountDownLatch greetedOrEnded = new CountDownLatch(1);
        final CountDownLatch ended = new CountDownLatch(1);
        final Redactor redactor;
        final WebSocket socket;
        volatile @Nullable SendResult failure;

        Connection(String url) throws CallFailed {
            this.redactor = new Redactor(List.of(url));
            Request request;
            try {
                request = new Request.Builder().url(url).build();
            } catch (IllegalArgumentException e) {
                throw new CallFailed(new RetryLater("Slack gave no valid address for its socket"));
            }
            // Each open socket takes one of its dispatcher's few places for a host, so it gets its own dispatcher.
            this.socket = HttpClient.SHARED
                    .newBuilder()
                    .dispatcher(new Dispatcher(Executors.newCachedThreadPool(Background::thread)))
                    .pingInterval(PING)
                    .build()
                    .newWebSocket(request, this);
        }

        @Override
        public void onMessage(WebSocket from, String text) {
            JsonNode frame = Json.read(text);
            switch (frame.path("type").asText()) {
                case "hello" -> greetedOrEnded.countDown();
                case "disconnect" ->
                    end(
                            switch (frame.path("reason").asText()) {
                                case "link_disabled" ->
                                    new Rejected("Socket Mode was switched off in the Slack app's settings");
                                case "too_many_websockets" ->
                                    new RetryLater("the Slack app has too many connections; it may have 10");
                                default -> null;
                            });
                default -> receive(from, frame);
            }
        }

        private void receive(WebSocket from, JsonNode frame) {
            try {
                Click.of(frame.path("payload")).ifPresent(listener::clicked);
            } catch (RuntimeException e) {
                LOG.warn("cannot store a click, so Slack will show the person that it failed: {}", e.getMessage());
                return;
            }
            if (frame.has("envelope_id")) {
                from.send(Json.object()
                        .put("envelope_id", frame.path("envelope_id").asText())
                        .toString());
            }
        }

        @Override
        public void onClosing(WebSocket from, int code, String reason) {
            from.close(NORMAL_CLOSURE, null);
            end(null);
        }

        @Override
        public void onFailure(WebSocket from, Throwable cause, @Nullable Response response) {
            end(new RetryLater("Slack's socket dropped: " + redactor.describe(cause)));
        }

        private synchronized void end(@Nullable SendResult why) {
            if (ended.getCount() > 0) {
                failure = why;
                ended.countDown();
                greetedOrEnded.countDown();
            }
        }
    }
}
