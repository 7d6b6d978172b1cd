package dev.belfry.engine.interfaces.web;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.support.Resources;
import dev.belfry.rules.model.Key;
import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnauthorizedResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1}. */
final class Api {
    static final String ROOT = "/api/v1";

    private static final String BEARER = "Bearer ";
    private static final int USUAL_LIMIT = 100;
    private static final int HIGHEST_LIMIT = 10_000;
    private static final Duration LINK_LIFE = Duration.ofMinutes(10);

    /** @param base {@code web.url}, if that is set */
    record LoginLink(@Nullable String base, String path, Instant expiresAt) {}

    private final Engine engine;
    private final Views views;
    private final AccessTokens tokens;
    private final Sessions sessions;

    Api(Engine engine, AccessTokens tokens, Sessions sessions) {
        this.sessions = sessions;
        this.engine = engine;
        this.views = new Views(engine);
        this.tokens = tokens;
    }

    void addTo(RoutesConfig routes) {
        routes.before(ROOT + "/*", this::authorize);
        routes.get(ROOT + "/status", request -> request.json(views.status()));
        routes.get(ROOT + "/alerts", this::alerts);
        routes.get(
                ROOT + "/monitors/{name}/why",
                request -> request.json(views.why(selector(request, request.pathParam("name")), limit(request))));
        routes.post(ROOT + "/acknowledgements", this::acknowledge);
        routes.get(ROOT + "/silences", request -> request.json(views.silences()));
        routes.post(ROOT + "/silences", this::silence);
        routes.delete(
                ROOT + "/silences/{id}",
                request -> request.json(engine.controls().endSilence(request.pathParam("id"))));
        routes.get(
                ROOT + "/deliveries", request -> request.json(views.deliveries(onlyFailed(request), limit(request))));
        routes.post(
                ROOT + "/deliveries/retry",
                request -> request.json(Map.of("retried", engine.controls().retryAll())));
        routes.post(ROOT + "/deliveries/{id}/retry", this::retry);
        routes.post(ROOT + "/deliveries/{id}/dismiss", this::dismiss);
        routes.get(ROOT + "/login-link", this::loginLink);
        routes.get(
                ROOT + "/openapi.yaml",
                request -> request.contentType("application/yaml").result(Resources.bytes("/web/openapi.yaml")));
    }

    private AccessTokens.Access access(Context request) {
        String header = Objects.requireNonNullElse(request.header("Authorization"), "");
        boolean bearer = header.regionMatches(true, 0, BEARER, 0, BEARER.length());
        return tokens.accessOf(bearer ? header.substring(BEARER.length()).strip() : null);
    }

    private void loginLink(Context request) {
        var visitor = new Sessions.Visitor(access(request), Objects.requireNonNullElse(request.queryParam("name"), ""));
        request.json(new LoginLink(
                engine.config().web().get().url(),
                sessions.loginPath(Sessions.Kind.TICKET, visitor, LINK_LIFE),
                engine.now().plus(LINK_LIFE)));
    }

    private void authorize(Context request) {
        AccessTokens.Access access = access(request);
        if (access == AccessTokens.Access.NONE) {
            request.header("WWW-Authenticate", "Bearer");
            throw new UnauthorizedResponse("the token is missing or wrong; send it as Authorization: Bearer TOKEN");
        }
        if (access == AccessTokens.Access.READ && !request.method().equals(HandlerType.GET)) {
            throw new ForbiddenResponse("this token may only read");
        }
    }

    /** Streamed, since an outage can make tens of megabytes of them. */
    private void alerts(Context request) throws IOException {
        Selector selector = selector(request, Objects.requireNonNullElse(request.queryParam("monitor"), "*"));
        List<AlertView> alerts = views.alerts(selector);
        ApiJson.MAPPER.writeValue(
                request.contentType(ContentType.APPLICATION_JSON).outputStream(), alerts);
    }

    private void acknowledge(Context request) {
        var body = body(request, Requests.Acknowledge.class);
        request.json(engine.controls().acknowledge(body.selector(), body.author()).stream()
                .map(Requests.Acknowledged::of)
                .toList());
    }

    private void silence(Context request) {
        var body = body(request, Requests.Silence.class);
        Instant from = body.start(engine.now());
        request.status(HttpStatus.CREATED)
                .json(engine.controls().silence(body.selector(), body.author(), body.reason(), from, body.end(from)));
    }

    private void retry(Context request) {
        engine.controls().retry(Inputs.number(request.pathParam("id"), "id"));
        request.json(Map.of("retried", 1));
    }

    private void dismiss(Context request) {
        engine.controls().dismiss(Inputs.number(request.pathParam("id"), "id"));
        request.json(Map.of("dismissed", 1));
    }

    private static Selector selector(Context request, String monitor) {
        return new Selector(
                monitor, request.queryParam("source"), Key.of(pairs(request, "key")), pairs(request, "label"));
    }

    private static Map<String, String> pairs(Context request, String parameter) {
        return Inputs.pairs(request.queryParams(parameter), parameter);
    }

    private static boolean onlyFailed(Context request) {
        String status = request.queryParam("status");
        if (status != null && !status.equals("failed")) {
            throw new BadRequestResponse("status can only be failed; leave it out for all");
        }
        return status != null;
    }

    private static int limit(Context request) {
        String limit = request.queryParam("limit");
        return limit == null ? USUAL_LIMIT : (int) Math.min(Inputs.number(limit, "limit"), HIGHEST_LIMIT);
    }

    private static <T> T body(Context request, Class<T> type) {
        try {
            return Optional.ofNullable(ApiJson.MAPPER.readValue(request.body(), type))
                    .orElseThrow(() -> new BadRequestResponse("the body must be a JSON object"));
        } catch (UnrecognizedPropertyException e) {
            throw new BadRequestResponse(
                    "unknown field " + e.getPropertyName() + "; the fields are " + e.getKnownPropertyIds());
        } catch (MismatchedInputException e) {
            throw new BadRequestResponse(
                    e.getPath().isEmpty()
                            ? "the body must be a JSON object"
                            : "cannot read the field " + e.getPath().get(0).getFieldName());
        } catch (JsonProcessingException e) {
            throw new BadRequestResponse("the body is not valid JSON: " + e.getOriginalMessage());
        }
    }
}
