package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.interfaces.web.login.ProviderException;
import dev.belfry.engine.interfaces.web.page.FailurePage;
import dev.belfry.engine.interfaces.web.page.Show;
import dev.belfry.engine.interfaces.web.route.Callers;
import dev.belfry.engine.interfaces.web.route.Html;
import dev.belfry.engine.support.Words;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.router.EndpointNotFound;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says why a request failed: as JSON to the API's callers, and as HTML to a browser. */
final class ErrorResponses {
    private static final Logger LOG = LoggerFactory.getLogger(ErrorResponses.class);

    private static final String TOO_LARGE =
            "a request may have " + Words.count(WebServer.MOST_REQUEST_BYTES, "byte") + " at most";

    private final LoginRoutes loginRoutes;
    private final Callers callers;
    private final UnaryOperator<String> scrub;

    ErrorResponses(LoginRoutes loginRoutes, Callers callers, UnaryOperator<String> scrub) {
        this.callers = callers;
        this.loginRoutes = loginRoutes;
        this.scrub = scrub;
    }

    void addTo(RoutesConfig routes) {
        routes.exception(EndpointNotFound.class, (e, request) -> answer(request, 404, "nothing is at this address"));
        routes.exception(
                HttpResponseException.class,
                (e, request) -> answer(request, e.getStatus(), e.getStatus() == 413 ? TOO_LARGE : e.getMessage()));
        routes.exception(Refusal.class, (e, request) -> answer(request, statusOf(e), e.getMessage()));
        routes.exception(Callers.LoginNeeded.class, (e, request) -> loginRoutes.askToLogIn(request));
        routes.exception(
                StoreException.class,
                (e, request) -> answer(request, 503, scrub.apply(String.valueOf(e.getMessage()))));
        routes.exception(ProviderException.class, this::providerFailed);
        routes.exception(Exception.class, (e, request) -> {
            LOG.error("cannot answer {} {}", request.method(), request.path(), e);
            answer(request, 500, "something went wrong; the daemon's log says what");
        });
    }

    /** A browser gets the login page, where a token still works. */
    private void providerFailed(ProviderException e, Context request) {
        int status = e.isRefused() ? 401 : 503;
        String message = scrub.apply(String.valueOf(e.getMessage()));
        if (request.path().startsWith("/api/") || Html.isPart(request)) {
            answer(request, status, message);
        } else {
            loginRoutes.loginPage(request.status(status), "", Show.sentence(message));
        }
    }

    private static int statusOf(Refusal refusal) {
        return switch (refusal.kind()) {
            case INVALID -> 400;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
        };
    }

    private void answer(Context request, int status, @Nullable String cause) {
        String message = String.valueOf(cause);
        request.status(status);
        if (request.path().startsWith("/api/")) {
            request.json(Map.of("error", message));
        } else {
            Html.send(
                    request,
                    Html.isPart(request) ? "parts/failure" : "failure",
                    callers.frame(request),
                    new FailurePage(status, message));
        }
    }
}
