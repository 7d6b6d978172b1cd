package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.interfaces.web.page.Login;
import dev.belfry.rules.config.Config;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.SameSite;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Logs browsers in and out. */
final class LoginRoutes {
    private static final String SESSION = Callers.SESSION;
    private static final String WANTED = "belfry_wanted";
    private static final Duration SESSION_LIFE = Duration.ofDays(30);
    private static final Duration WANTED_LIFE = Duration.ofMinutes(15);
    private static final Duration LINK_LIFE = Duration.ofMinutes(10);

    /** @param base {@code web.url}, if that is set */
    record LoginLink(@Nullable String base, String path, Instant expiresAt) {}

    private final @Nullable String url;
    private final AccessTokens tokens;
    private final Sessions sessions;
    private final Callers callers;
    private final boolean https;

    LoginRoutes(Config.Web web, AccessTokens tokens, Sessions sessions, Callers callers) {
        this.tokens = tokens;
        this.sessions = sessions;
        this.callers = callers;
        this.url = web.url();
        this.https = url != null && url.regionMatches(true, 0, "https:", 0, 6);
    }

    void addTo(Routes routes) {
        routes.open(HandlerType.GET, "/login", request -> loginPage(request, wanted(request), null));
        routes.open(HandlerType.POST, "/login", this::login);
        routes.form(
                "/logout",
                Right.READ,
                visit -> keep(visit.request(), SESSION, "", Duration.ZERO),
                visit -> Html.goTo(visit.request(), "login"));
        routes.json(HandlerType.GET, "/login-link", Right.READ, this::loginLink);
    }

    /** A stranger gets the login page, and afterwards the page that was asked for. */
    void askToLogIn(Context request) {
        if (Html.isPart(request)) {
            request.status(HttpStatus.UNAUTHORIZED).header("HX-Refresh", "true");
        } else {
            String here = callers.frame(request).here();
            // A login link opens in another tab, which only a cookie reaches.
            keep(request, WANTED, URLEncoder.encode(here, StandardCharsets.UTF_8), WANTED_LIFE);
            loginPage(request.status(HttpStatus.UNAUTHORIZED), here, null);
        }
    }

    private LoginLink loginLink(Visit visit) {
        var visitor = new Sessions.Visitor(
                visit.caller().mayAct() ? AccessTokens.Access.WRITE : AccessTokens.Access.READ,
                Objects.requireNonNullElse(visit.request().queryParam("name"), ""));
        return new LoginLink(
                url,
                sessions.loginPath(Sessions.Kind.TICKET, visitor, LINK_LIFE),
                visit.now().plus(LINK_LIFE));
    }

    private void login(Context request) {
        Callers.requireOwnSite(request);
        String ticket = Inputs.text(request, "ticket");
        Optional<Sessions.Visitor> admitted = ticket.isEmpty() ? holderOfToken(request) : sessions.redeem(ticket);
        String next = Inputs.text(request, "next");
        if (admitted.isPresent()) {
            keep(request, SESSION, sessions.issue(Sessions.Kind.COOKIE, admitted.get(), SESSION_LIFE), SESSION_LIFE);
            keep(request, WANTED, "", Duration.ZERO);
            Html.goTo(request, next);
        } else if (!ticket.isEmpty() && callers.visitor(request).isPresent()) {
            // Whoever opens their link a second time is in already.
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

    private Optional<Sessions.Visitor> holderOfToken(Context request) {
        AccessTokens.Access access = tokens.accessOf(Inputs.text(request, "token"));
        return access == AccessTokens.Access.NONE
                ? Optional.empty()
                : Optional.of(new Sessions.Visitor(access, Inputs.text(request, "name")));
    }

    private void loginPage(Context request, String next, @Nullable String error) {
        Html.send(request, "login", callers.frame(request), new Login(next, error));
    }

    private static String wanted(Context request) {
        String kept = Objects.requireNonNullElse(request.cookie(WANTED), "");
        return kept.matches("(?:[^%]|%\\p{XDigit}{2})*+") ? URLDecoder.decode(kept, StandardCharsets.UTF_8) : "";
    }

    /** Lax, and not Strict, so that a link in a chat message or a page opens without a new login. */
    private void keep(Context request, String name, String value, Duration life) {
        request.cookie(new Cookie(name, value, "/", (int) life.toSeconds(), https, true, null, SameSite.LAX));
    }
}
