package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.interfaces.web.login.AccessTokens;
import dev.belfry.engine.interfaces.web.login.Sessions;
import dev.belfry.engine.interfaces.web.page.Login;
import dev.belfry.engine.interfaces.web.route.Callers;
import dev.belfry.engine.interfaces.web.route.Cookies;
import dev.belfry.engine.interfaces.web.route.Html;
import dev.belfry.engine.interfaces.web.route.Inputs;
import dev.belfry.engine.interfaces.web.route.Router;
import dev.belfry.engine.interfaces.web.route.Submissions;
import dev.belfry.engine.interfaces.web.route.Visit;
import dev.belfry.rules.config.Config;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Logs browsers in with a token or a link, and logs everyone out. */
final class LoginRoutes {
    private static final Duration WANTED_LIFE = Duration.ofMinutes(15);

    /** @param base {@code web.url}, if that is set */
    record LoginLink(@Nullable String base, String path, Instant expiresAt) {}

    private final Config.Web web;
    private final AccessTokens tokens;
    private final Sessions sessions;
    private final Callers callers;
    private final Cookies cookies;

    LoginRoutes(Config.Web web, AccessTokens tokens, Sessions sessions, Callers callers, Cookies cookies) {
        this.web = web;
        this.tokens = tokens;
        this.sessions = sessions;
        this.callers = callers;
        this.cookies = cookies;
    }

    void addTo(Router routes) {
        routes.open(
                HandlerType.GET,
                "/login",
                request -> loginPage(request, cookies.get(request, Cookies.Name.WANTED), null));
        routes.open(HandlerType.POST, "/login", this::login);
        // These need no right, so they work while the provider is down. Each ends only the session that it is sent
        // with.
        routes.open(HandlerType.POST, "/logout", this::logout);
        routes.open(HandlerType.DELETE, Router.API + "/login", request -> {
            sessions.close(Callers.bearer(request));
            request.status(HttpStatus.NO_CONTENT);
        });
        routes.read("/login-link", this::loginLink);
    }

    /** The secret is in the fragment, which a browser sends to no server and no log. */
    String linkPath(Sessions.Kind kind, Sessions.Visitor holder, Duration life) {
        return "/login#" + sessions.open(kind, holder, life);
    }

    /** A stranger gets the login page, and afterwards the page that was asked for. */
    void askToLogIn(Context request) {
        if (Html.isPart(request)) {
            request.status(HttpStatus.UNAUTHORIZED).header("HX-Refresh", "true");
        } else {
            String here = callers.frame(request).here();
            // A login link opens in another tab, so the wanted page is passed on in a cookie.
            cookies.set(request, Cookies.Name.WANTED, here, WANTED_LIFE);
            loginPage(request.status(HttpStatus.UNAUTHORIZED), here, null);
        }
    }

    /** Gives the browser its session, in place of any that it had, and sends it on. */
    void admit(Context request, String secret, String next) {
        sessions.close(cookies.get(request, Cookies.Name.SESSION));
        cookies.set(request, Cookies.Name.SESSION, secret, Sessions.LOGIN_LIFE);
        cookies.clear(request, Cookies.Name.WANTED);
        Html.goTo(request, next);
    }

    void loginPage(Context request, String next, @Nullable String error) {
        Html.send(request, "login", callers.frame(request), new Login(next, error, web.login() != null));
    }

    /** A token's holder gets a link with a secret. Someone who used `belfry login` gets one to the identity provider. */
    private LoginLink loginLink(Visit visit) {
        var holder = new Sessions.Visitor(visit.caller(), visit.param("name", ""));
        String path = visit.caller().person() != null
                ? SignInRoutes.START
                : linkPath(Sessions.Kind.LINK, holder, Sessions.LINK_LIFE);
        return new LoginLink(web.url(), path, visit.now().plus(Sessions.LINK_LIFE));
    }

    private void login(Context request) {
        Callers.requireOwnSite(request);
        String ticket = Inputs.text(request, "ticket");
        Optional<Sessions.Visitor> admitted = ticket.isEmpty()
                ? tokens.holderOf(Inputs.text(request, "token"))
                        .map(caller -> new Sessions.Visitor(caller, Inputs.text(request, "name")))
                : sessions.redeemLink(ticket, Inputs.text(request, Submissions.FIELD));
        String next = Inputs.text(request, "next");
        if (admitted.isPresent()) {
            admit(request, sessions.open(Sessions.Kind.LOGIN, admitted.get(), Sessions.LOGIN_LIFE), next);
        } else if (!ticket.isEmpty() && callers.visitor(request).isPresent()) {
            // The link is used up, but this browser is logged in already.
            Html.goTo(request, next);
        } else {
            loginPage(
                    request.status(HttpStatus.UNAUTHORIZED),
                    next,
                    ticket.isEmpty()
                            ? "That token is wrong."
                            : "That link has expired, was used already, or is for another Belfry.");
        }
    }

    private void logout(Context request) {
        Callers.requireOwnSite(request);
        String secret = cookies.get(request, Cookies.Name.SESSION);
        if (!secret.isEmpty()) {
            callers.requireProof(request);
            sessions.close(secret);
            cookies.clear(request, Cookies.Name.SESSION);
        }
        Html.goTo(request, "login");
    }
}
