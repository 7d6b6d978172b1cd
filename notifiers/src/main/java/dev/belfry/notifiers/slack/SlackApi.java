package dev.belfry.notifiers.slack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.SendResult.RetryLater;
import dev.belfry.notifiers.http.Answer;
import dev.belfry.notifiers.http.CallDeadline;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.notifiers.http.Endpoint;
import dev.belfry.notifiers.http.Endpoint.Repeats;
import dev.belfry.notifiers.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Slack's Web API, which reports most failures under HTTP 200. */
final class SlackApi {
    private static final Set<String> TRANSIENT = Set.of(
            "ratelimited",
            "rate_limited",
            "service_unavailable",
            "request_timeout",
            "internal_error",
            "fatal_error",
            // The workspace is moving to an Enterprise organisation.
            "team_added_to_org",
            "org_login_required");

    private final String token;
    private final String base;
    private final Map<String, String> headers;
    private final Map<String, Endpoint> methods = new ConcurrentHashMap<>();

    SlackApi(String token, String apiUrl) {
        this.token = token;
        this.base = apiUrl.endsWith("/") ? apiUrl : apiUrl + "/";
        this.headers = Map.of("Authorization", "Bearer " + token.strip());
    }

    SendResult post(ObjectNode message, CallDeadline deadline, Function<JsonNode, SendResult> onSuccess) {
        return send("chat.postMessage", message, deadline, onSuccess);
    }

    SendResult update(ObjectNode message, CallDeadline deadline, Function<JsonNode, SendResult> onSuccess) {
        return send("chat.update", message, deadline, onSuccess);
    }

    /** Sends the arguments as a form, which unlike JSON every method takes. */
    JsonNode call(String method, Map<String, String> arguments, CallDeadline deadline) throws CallFailed {
        Answer answer = endpoint(method).postForm(arguments, headers, deadline);
        JsonNode body = Json.read(answer.body());
        if (!isOk(answer, body)) {
            throw new CallFailed(failure(answer, body));
        }
        return body;
    }

    private SendResult send(
            String method, ObjectNode message, CallDeadline deadline, Function<JsonNode, SendResult> onSuccess) {
        return endpoint(method).post(message.toString().getBytes(UTF_8), headers, deadline, answer -> {
            JsonNode body = Json.read(answer.body());
            return isOk(answer, body) ? onSuccess.apply(body) : failure(answer, body);
        });
    }

    private Endpoint endpoint(String method) {
        return methods.computeIfAbsent(
                method, name -> new Endpoint("Slack", base + name, Repeats.NEVER, List.of(token)));
    }

    private static boolean isOk(Answer answer, JsonNode body) {
        return answer.isSuccess() && body.path("ok").asBoolean();
    }

    private static SendResult failure(Answer answer, JsonNode body) {
        String error = body.path("error").asText();
        if (!answer.isSuccess()) {
            return answer.result(error);
        }
        if (error.isEmpty()) {
            return new RetryLater("the answer is not from Slack's API: check api_url and any proxy");
        }
        String cause = "Slack answered " + answer.redactor().clean(error + advice(error, body));
        return TRANSIENT.contains(error) ? new RetryLater(cause, answer.retryAfter(), null) : new Rejected(cause);
    }

    private static String advice(String error, JsonNode body) {
        return switch (error) {
            case "not_in_channel", "channel_not_found" -> ": check the channel's name, and invite the app to it";
            case "missing_scope" -> ": the token needs " + body.path("needed").asText("chat:write");
            default -> "";
        };
    }
}
