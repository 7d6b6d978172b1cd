package dev.belfry.notifiers.slack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.chart.Chart;
import dev.belfry.notifiers.chart.Charts;
import dev.belfry.notifiers.http.CallDeadline;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.notifiers.http.Endpoint;
import dev.belfry.notifiers.http.Endpoint.Repeats;
import dev.belfry.notifiers.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds a page's chart to its thread, after the page and on a thread of its own. A chart that fails is left out. */
final class ChartUploader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChartUploader.class);
    private static final int MOST_WAITING = 20;

    private final SlackApi api;
    private final Charts charts;
    private final Duration timeout;
    private final ExecutorService uploads = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.MINUTES,
            new ArrayBlockingQueue<>(MOST_WAITING),
            Background::thread,
            new ThreadPoolExecutor.DiscardPolicy());
    private String lastFailure = "";

    ChartUploader(SlackApi api, Charts charts, Duration timeout) {
        this.api = api;
        this.charts = charts;
        this.timeout = timeout;
    }

    void addLater(Notification notification, String channel, String thread) {
        uploads.execute(() -> charts.of(notification).ifPresent(chart -> add(chart, channel, thread)));
    }

    private void add(Chart chart, String channel, String thread) {
        try {
            upload(chart, channel, thread);
            lastFailure = "";
        } catch (CallFailed e) {
            if (!e.reason().equals(lastFailure)) {
                LOG.warn("pages in Slack go without their charts: {}", e.reason());
            }
            lastFailure = e.reason();
        }
    }

    private void upload(Chart chart, String channel, String thread) throws CallFailed {
        byte[] png = chart.png();
        var deadline = CallDeadline.after(timeout);
        JsonNode place = api.call(
                "files.getUploadURLExternal",
                Map.of("filename", "chart.png", "length", String.valueOf(png.length), "alt_txt", chart.caption()),
                deadline);
        new Endpoint("Slack", place.path("upload_url").asText(), Repeats.NEVER, List.of())
                .postFile(png, deadline)
                .requireSuccess("");
        ArrayNode files = Json.array();
        files.addObject().put("id", place.path("file_id").asText()).put("title", SlackMessage.escape(chart.caption()));
        api.call(
                "files.completeUploadExternal",
                Map.of("files", files.toString(), "channel_id", channel, "thread_ts", thread),
                deadline);
    }

    @Override
    public void close() {
        uploads.shutdownNow();
    }
}
