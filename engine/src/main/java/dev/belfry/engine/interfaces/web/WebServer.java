package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.daemon.Daemon;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.chart.ChartWriter;
import dev.belfry.rules.config.Config;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.json.JavalinJackson;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Serves one daemon over HTTP. */
public final class WebServer implements AutoCloseable {

    private static final int MOST_REQUEST_BYTES = 1_000_000;
    private static final int MOST_THREADS = 32;
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
                    "default-src 'self'; object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'",
            "X-Content-Type-Options", "nosniff",
            "Referrer-Policy", "same-origin",
            "Cache-Control", "no-store");

    private final Sessions sessions;
    private final Javalin server;
    private final ChartWriter chartWriter;

    /** @throws IOException if the address is taken */
    public WebServer(Daemon daemon) throws IOException {
        this(daemon.engine(), daemon::missedRuns, new ChartStore(daemon.engine()));
    }

    WebServer(Engine engine, LongSupplier missedRuns, ChartStore chartStore) throws IOException {
        Config.Web web = engine.config().web().get();
        var tokens = new AccessTokens(engine.config(), engine.store().state());
        sessions = new Sessions(tokens, engine.store().state(), engine::now);
        var loginRoutes = new LoginRoutes(engine, tokens, sessions);
        server = Javalin.create(javalin -> {
            javalin.startup.showJavalinBanner = false;
            javalin.startup.showOldJavalinVersionWarning = false;
            javalin.startup.startupWatcherEnabled = false;
            javalin.http.maxRequestSize = MOST_REQUEST_BYTES;
            javalin.http.prefer405over404 = true;
            javalin.jetty.threadPool = new QueuedThreadPool(MOST_THREADS, 2);
            javalin.jsonMapper(new JavalinJackson(ApiJson.MAPPER, false));
            javalin.routes.before(request -> HEADERS.forEach(request::header));
            addProbes(javalin.routes, engine, new Metrics(engine, missedRuns));
            new Api(engine, tokens, sessions).addTo(javalin.routes);
            Assets.addTo(javalin.routes);
            loginRoutes.addTo(javalin.routes);
            new Pages(engine, chartStore, loginRoutes).addTo(javalin.routes);
            new Forms(engine, chartStore, loginRoutes).addTo(javalin.routes);
            new ErrorResponses(loginRoutes, engine.config()::scrub).addTo(javalin.routes);
        });
        try {
            server.start(web.host(), web.port());
        } catch (JavalinException e) {
            throw new IOException(
                    "cannot listen on " + web.host() + ":" + web.port()
                            + "; is the address in use? web.listen sets another",
                    e);
        }
        chartWriter = new ChartWriter(chartStore, engine.health());
    }

    public int port() {
        return server.port();
    }

    /** What follows the server's address in a link that logs in whoever opens it, however often, for so long. */
    public String loginPath(String name, Duration life) {
        return sessions.loginPath(
                Sessions.Kind.SEASON_TICKET, new Sessions.Visitor(AccessTokens.Access.WRITE, name), life);
    }

    private static void addProbes(RoutesConfig routes, Engine engine, Metrics metrics) {
        routes.get("/healthz", request -> probe(request, engine.health().stall()));
        routes.get("/readyz", request -> probe(request, engine.health().unreadiness()));
        routes.get(
                "/metrics",
                request -> request.contentType("text/plain; version=0.0.4; charset=utf-8")
                        .result(metrics.scrape()));
    }

    private static void probe(Context request, Optional<String> trouble) {
        request.status(trouble.isPresent() ? HttpStatus.SERVICE_UNAVAILABLE : HttpStatus.OK)
                .result(trouble.orElse("ok") + "\n");
    }

    @Override
    public void close() {
        server.stop();
        chartWriter.close();
    }
}
