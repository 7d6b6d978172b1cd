package dev.belfry.notifiers.pagerduty;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.notifiers.SendResult.RetryLater;
import dev.belfry.notifiers.http.Answer;
import dev.belfry.notifiers.http.CallDeadline;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.notifiers.http.Endpoint;
import dev.belfry.notifiers.http.Endpoint.Repeats;
import dev.belfry.notifiers.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Reads PagerDuty's REST API, within a small share of its rate limit. Safe to call from many threads. */
final class RestApi {
    /** PagerDuty allows 960 a minute for each key, and other tools may share the key. */
    static final int REQUESTS_A_MINUTE = 90;

    private static final int PAGE = 100;
    /** PagerDuty refuses to page any further. */
    private static final int MOST_ENTRIES = 10_000;

    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration UNSTATED_PAUSE = Duration.ofSeconds(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    /** A request is made only while the last minute has had fewer than its ceiling, which keeps room for the others. */
    enum Priority {
        BACKGROUND(55, Duration.ofSeconds(10)),
        BEFORE_UPDATE(70, Duration.ofSeconds(2)),
        POLL(80, Duration.ofSeconds(10)),
        BEFORE_ESCALATION(REQUESTS_A_MINUTE, Duration.ofSeconds(5));

        private final int ceiling;
        private final Duration timeout;

        Priority(int ceiling, Duration timeout) {
            this.ceiling = ceiling;
            this.timeout = timeout;
        }
    }

    /** The request was not made, since Belfry's share is spent or PagerDuty has asked for a pause. */
    static final class Postponed extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private final Endpoint endpoint;
    private final Map<String, String> headers;
    private final InstantSource clock;
    private final Deque<Instant> recent = new ArrayDeque<>();
    private Instant pausedUntil = Instant.MIN;

    RestApi(String token, String url, InstantSource clock) {
        this.endpoint = new Endpoint("PagerDuty's REST API", url, Repeats.HARMLESS, List.of(token));
        this.headers = Map.of(
                "Authorization", "Token token=" + token.strip(), "Accept", "application/vnd.pagerduty+json;version=2");
        this.clock = clock;
    }

    /** Hands over each entry of a list, page by page. The last segment of the path names the list in the answer. */
    void list(List<String> path, Map<String, List<String>> filters, Priority priority, Consumer<JsonNode> reader)
            throws CallFailed, Postponed {
        var query = new TreeMap<>(filters);
        query.put("limit", List.of(String.valueOf(PAGE)));
        for (int offset = 0; offset + PAGE <= MOST_ENTRIES; ) {
            query.put("offset", List.of(String.valueOf(offset)));
            JsonNode page = get(path, query, priority);
            JsonNode entries = page.path(path.get(path.size() - 1));
            if (!entries.isArray()) {
                throw new CallFailed(new RetryLater("the answer is not from PagerDuty's REST API: check api_url"));
            }
            entries.forEach(reader);
            if (entries.isEmpty() || !page.path("more").asBoolean()) {
                return;
            }
            offset += entries.size();
        }
    }

    private JsonNode get(List<String> path, Map<String, List<String>> query, Priority priority)
            throws CallFailed, Postponed {
        admit(priority);
        Answer answer = endpoint.get(path, query, headers, CallDeadline.after(priority.timeout));
        if (answer.status() == 429) {
            pause(Optional.ofNullable(answer.headers().get("ratelimit-reset"))
                    .flatMap(Answer::seconds)
                    .or(() -> Optional.ofNullable(answer.retryAfter()))
                    .orElse(UNSTATED_PAUSE));
        }
        JsonNode body = Json.read(answer.body());
        answer.requireSuccess(
                answer.status() == 401
                        ? "check api_token"
                        : body.at("/error/message").asText());
        return body;
    }

    private synchronized void admit(Priority priority) throws Postponed {
        Instant now = clock.instant();
        // Times in the future are from before the clock was put back.
        recent.removeIf(at -> at.isBefore(now.minus(MINUTE)) || at.isAfter(now));
        boolean paused = now.isBefore(pausedUntil) && !pausedUntil.isAfter(now.plus(LONGEST_PAUSE));
        if (paused || recent.size() >= priority.ceiling) {
            throw new Postponed();
        }
        recent.add(now);
    }

    private synchronized void pause(Duration asked) {
        pausedUntil = clock.instant().plus(Collections.min(List.of(asked, LONGEST_PAUSE)));
    }
}
