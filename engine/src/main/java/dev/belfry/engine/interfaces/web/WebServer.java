package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.daemon.Daemon;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.chart.PageCharts;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.health.Health;
import dev.belfry.engine.alerting.daemon.view.ConsoleChores;
import dev.belfry.engine.alerting.daemon.view.Plans;
import dev.belfry.engine.alerting.store.StoredSessions;
import dev.belfry.engine.interfaces.web.api.Api;
import dev.belfry.engine.interfaces.web.api.ApiJson;
import dev.belfry.engine.interfaces.web.console.Assets;
import dev.belfry.engine.interfaces.web.console.Forms;
import dev.belfry.engine.interfaces.web.console.Pages;
import dev.belfry.engine.interfaces.web.console.Queries;
import dev.belfry.engine.interfaces.web.login.AccessTokens;
import dev.belfry.engine.interfaces.web.login.IdentityProvider;
import dev.belfry.engine.interfaces.web.login.LocalAccess;
import dev.belfry.engine.interfaces.web.login.Sessions;
import dev.belfry.engine.interfaces.web.route.Callers;
import dev.belfry.engine.interfaces.web.route.Cookies;
import dev.belfry.engine.interfaces.web.route.Router;
import dev.belfry.engine.interfaces.web.route.Submissions;
import dev.belfry.rules.config.Config;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.json.JavalinJackson;
import io.javalin.router.Endpoint;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Serves one daemon over HTTP. */
public final class WebServer implements AutoCloseable {

    static final int MOST_REQUEST_BYTES = 1_000_000;
    private static final int MOST_THREADS = 32;
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
                    "default-src 'self'; object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'",
            "X-Content-Type-Options", "nosniff",
            "Referrer-Policy", "same-origin",
            "Cache-Control", "no-store");

    private final LoginRoutes loginRoutes;
    private final Javalin server;
    private final ConsoleChores chores;

    /** @throws IOException if the address is taken */
    public WebServer(Daemon daemon) throws IOException {
        this(daemon, new ChartStore(daemon.engine()));
    }

    private WebServer(Daemon daemon, ChartStore chartStore) throws IOException {
        this(daemon.engine(), daemon::missedRuns, chartStore);
        daemon.attach(new PageCharts(daemon.engine(), chartStore));
    }

    WebServer(Engine engine, LongSupplier missedRuns, ChartStore chartStore) throws IOException {
        Config config = engine.config();
        Config.Web web = config.web().get();
        var tokens = new AccessTokens(config, engine.store().state());
        var provider = web.login() == null ? null : new IdentityProvider(web.login(), web.url() + SignInRoutes.RETURN);
        var stored = new StoredSessions(engine.store().database(), engine::now);
        var sessions = new Sessions(config, tokens, provider, stored, engine::now);
        var cookies = new Cookies(web.url(), engine.store().state());
        var callers = new Callers(tokens, sessions, cookies, config.timezone(), engine::now);
        loginRoutes = new LoginRoutes(web, tokens, sessions, callers, cookies);
        var plans = new Plans(engine);
        server = Javalin.create(javalin -> {
            javalin.startup.showJavalinBanner = false;
            javalin.startup.showOldJavalinVersionWarning = false;
            javalin.startup.startupWatcherEnabled = false;
            javalin.http.maxRequestSize = MOST_REQUEST_BYTES;
            javalin.http.prefer405over404 = true;
            javalin.jetty.threadPool = new QueuedThreadPool(MOST_THREADS, 2);
            javalin.jsonMapper(new JavalinJackson(ApiJson.MAPPER, false));
            javalin.routes.before(request -> HEADERS.forEach(request::header));
            var routes = new Router(javalin.routes, callers, new Submissions(stored, engine::now), engine, chartStore);
            addProbes(routes, engine.health(), new Metrics(engine, missedRuns));
            Api.addTo(routes);
            Assets.addTo(routes);
            loginRoutes.addTo(routes);
            new SignInRoutes(provider, sessions, loginRoutes, callers, cookies).addTo(routes);
            Pages.addTo(routes, plans);
            Forms.addTo(routes, new Queries(engine, chartStore));
            new ErrorResponses(loginRoutes, callers, config::scrub).addTo(javalin.routes);
        });
        try {
            server.start(web.host(), web.port());
        } catch (JavalinException e) {
            throw new IOException(
                    "cannot listen on " + web.host() + ":" + web.port()
                            + "; is the address in use? web.listen sets another",
                    e);
        }
        try {
            tokens.offerLocally(
                    LocalAccess.urlOf(web.host(), server.port()), config.state().get());
        } catch (IOException e) {
            server.stop();
            throw e;
        }
        chores = new ConsoleChores(engine, chartStore, plans);
    }

    public int port() {
        return server.port();
    }

    /** The path of a login link that works any number of times until its life ends. */
    public String loginPath(String name, Duration life) {
        return loginRoutes.linkPath(Sessions.Kind.REUSABLE_LINK, new Sessions.Visitor(Caller.OPERATOR, name), life);
    }

    /** Every route that is served, however it was added. */
    List<Endpoint> endpoints() {
        return server.unsafe.internalRouter.allHttpHandlers().stream()
                .map(parsed -> parsed.endpoint)
                .filter(endpoint -> endpoint.method.isHttpMethod())
                .toList();
    }

    private static void addProbes(Router routes, Health health, Metrics metrics) {
        routes.open(HandlerType.GET, "/healthz", request -> probe(request, health.stall()));
        routes.open(HandlerType.GET, "/readyz", request -> probe(request, health.unreadiness()));
        routes.open(
                HandlerType.GET,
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
        chores.close();
    }
}
