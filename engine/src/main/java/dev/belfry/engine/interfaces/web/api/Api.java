package dev.belfry.engine.interfaces.web.api;

import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.POST;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.AuditView;
import dev.belfry.engine.alerting.daemon.view.Why;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.interfaces.web.route.Inputs;
import dev.belfry.engine.interfaces.web.route.Router;
import dev.belfry.engine.interfaces.web.route.Visit;
import dev.belfry.engine.querying.report.Review;
import dev.belfry.engine.support.Resources;
import dev.belfry.rules.model.Key;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The calls under {@code /api/v1}. {@code openapi.yaml} describes each. */
public final class Api {
    private static final String USUAL_LIMIT = "100";
    private static final int HIGHEST_LIMIT = 10_000;

    private Api() {}

    public static void addTo(Router routes) {
        routes.read("/status", visit -> visit.views().status());
        routes.readRaw("/alerts", Api::alerts);
        routes.read("/monitors/{name}/why", Api::why);
        routes.read("/marks", Api::marks);
        routes.read("/coverage", visit -> visit.views().coverage().tables());
        routes.read("/review", Api::review);
        routes.read("/silences", visit -> visit.views().silences());
        routes.read("/deliveries", visit -> visit.views().deliveries(onlyFailed(visit), limit(visit)));
        routes.read("/audit", Api::audit);
        routes.read("/teams", visit -> visit.views().teams());
        routes.read("/me", Visit::caller);
        routes.readRaw(
                "/openapi.yaml",
                visit -> visit.request().contentType("application/yaml").result(Resources.bytes("/web/openapi.yaml")));

        routes.act(POST, "/acknowledgements", Api::acknowledge);
        routes.act(POST, "/forgotten-keys", Api::forget);
        routes.act(POST, "/marks", Api::mark);
        routes.act(POST, "/silences", Api::silence);
        routes.act(DELETE, "/silences/{id}", visit -> visit.controls().endSilence(visit.pathPart("id"), author(visit)));
        routes.act(
                POST,
                "/deliveries/retry",
                visit -> Map.of("retried", visit.controls().retryAll(author(visit))));
        routes.act(POST, "/deliveries/{id}/retry", Api::retry);
        routes.act(POST, "/deliveries/{id}/dismiss", Api::dismiss);
    }

    /** The answer is streamed, because in a large outage the alerts take tens of megabytes. */
    private static void alerts(Visit visit) throws IOException {
        List<AlertView> alerts = visit.views().alerts(selector(visit.request(), visit.param("monitor", "*")));
        ApiJson.MAPPER.writeValue(
                visit.request().contentType(ContentType.APPLICATION_JSON).outputStream(), alerts);
    }

    private static Why why(Visit visit) {
        return visit.views().why(selector(visit.request(), visit.pathPart("name")), limit(visit));
    }

    private static List<Requests.Acknowledged> acknowledge(Visit visit) {
        var body = body(visit.request(), Requests.Acknowledge.class);
        return visit.controls().acknowledge(body.selector(), body.author(), body.note()).stream()
                .map(Requests.Acknowledged::of)
                .toList();
    }

    private static List<Requests.Acknowledged> forget(Visit visit) {
        var body = body(visit.request(), Requests.Forget.class);
        return visit.controls().forget(body.selector(), body.author()).stream()
                .map(Requests.Acknowledged::of)
                .toList();
    }

    private static List<Firing> marks(Visit visit) {
        String monitor = visit.request().queryParam("monitor");
        if (monitor == null) {
            throw new BadRequestResponse("name the monitor");
        }
        return visit.views().marks(monitor);
    }

    private static List<Firing> mark(Visit visit) {
        var body = body(visit.request(), Requests.Mark.class);
        return visit.controls().mark(body.selector(), Inputs.mark(body.mark()), body.at(), body.note(), body.author());
    }

    private static Review review(Visit visit) {
        Instant to = Inputs.time(visit.param("to", "0s"), visit.now().plusMillis(1), "to");
        Instant from = Inputs.time(visit.param("from", "7d"), to, "from");
        ZoneId zone = Inputs.zone(visit.param("timezone", visit.zone().getId()));
        return visit.views().review(visit.request().queryParam("team"), from, to, zone);
    }

    private static Silence silence(Visit visit) {
        var body = body(visit.request(), Requests.Silence.class);
        Instant from = body.start(visit.now());
        visit.request().status(HttpStatus.CREATED);
        return visit.controls().silence(body.selector(), body.author(), body.reason(), from, body.end(from));
    }

    private static Map<String, Integer> retry(Visit visit) {
        visit.controls().retry(Inputs.number(visit.pathPart("id"), "id"), author(visit));
        return Map.of("retried", 1);
    }

    private static Map<String, Integer> dismiss(Visit visit) {
        visit.controls().dismiss(Inputs.number(visit.pathPart("id"), "id"), author(visit));
        return Map.of("dismissed", 1);
    }

    private static List<AuditView> audit(Visit visit) {
        String before = visit.request().queryParam("before");
        long beforeId = before == null ? Long.MAX_VALUE : Inputs.number(before, "before");
        return visit.views().audit(visit.param("q", ""), beforeId, limit(visit));
    }

    /** A call that has no body names its author in the address. */
    private static String author(Visit visit) {
        return visit.param("author", "");
    }

    private static Selector selector(Context request, String monitor) {
        return new Selector(
                monitor, request.queryParam("source"), Key.of(pairs(request, "key")), pairs(request, "label"));
    }

    private static Map<String, String> pairs(Context request, String parameter) {
        return Inputs.pairs(request.queryParams(parameter), parameter);
    }

    private static boolean onlyFailed(Visit visit) {
        String status = visit.request().queryParam("status");
        if (status != null && !status.equals("failed")) {
            throw new BadRequestResponse("status can only be failed; leave it out for all");
        }
        return status != null;
    }

    private static int limit(Visit visit) {
        return (int) Math.min(Inputs.number(visit.param("limit", USUAL_LIMIT), "limit"), HIGHEST_LIMIT);
    }

    public static <T> T body(Context request, Class<T> type) {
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
