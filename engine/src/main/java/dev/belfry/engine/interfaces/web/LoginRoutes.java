package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.interfaces.web.page.Frame;
import dev.belfry.engine.interfaces.web.page.Login;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import io.javalin.http.SameSite;
import io.javalin.http.UnauthorizedResponse;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Logs browsers in and out, and lets only those that are in see a page or send a form. */
final class LoginRoutes {
    private static final String SESSION = "belfry_session";
    private static final String WANTED = "belfry_wanted";
    private static final Duration SESSION_LIFE = Duration.ofDays(30);
    private static final Duration WANTED_LIFE = Duration.ofMinutes(15);

    private final Engine engine;
    private final AccessTokens tokens;
    private final Sessions sessions;
    private final boolean https;

    LoginRoutes(Engine engine, AccessTokens tokens, Sessions sessions) {
        this.engine = engine;
        this.tokens = tokens;
        this.sessions = sessions;
        String url = engine.config().web().get().url();
        this.https = url != null && url.regionMatches(true, 0, "https:", 0, 6);
    }

    void addTo(RoutesConfig routes) {
        routes.get("/login", request -> loginPage(request, wanted(request), null));
        routes.post("/login", this::login);
        routes.post("/logout", form(AccessTokens.Access.READ, request -> {
            keep(request, SESSION, "", Duration.ZERO);
            goTo(request, "login");
        }));
    }

    /** A stranger gets the login page, and afterwards the page that was asked for. */
    Handler page(Handler page) {
        return request -> {
            if (visitor(request).isPresent()) {
                page.handle(request);
            } else if (Html.isPart(request)) {
                request.status(HttpStatus.UNAUTHORIZED).header("HX-Refresh", "true");
            } else {
                String here = frame(request).here();
                // A login link opens in another tab, which only a cookie reaches.
                keep(request, WANTED, URLEncoder.encode(here, StandardCharsets.UTF_8), WANTED_LIFE);
                loginPage(request.status(HttpStatus.UNAUTHORIZED), here, null);
            }
        };
    }

    /** For a form that changes something or runs a query. */
    Handler action(Handler action) {
        return form(AccessTokens.Access.WRITE, action);
    }

    Frame frame(Context request) {
        Frame.Viewer viewer = visitor(request)
                .map(visitor -> new Frame.Viewer(
                        visitor.name(), visitor.access() == AccessTokens.Access.WRITE, proof(request, visitor)))
                .orElse(Frame.Viewer.STRANGER);
        return new Frame(
                request.path(),
                request.queryParamMap(),
                viewer,
                engine.now(),
                engine.config().timezone());
    }

    /** Every form is posted to the top level, and the address is taken as relative to that, so it stays on this site. */
    static void goTo(Context request, @Nullable String page) {
        String path = page != null && page.matches("[!-~]{1,4000}") ? page : "";
        String address = "./" + path.replaceFirst("^\\./", "");
        if (Html.isPart(request)) {
            request.header("HX-Redirect", address);
        } else {
            request.redirect(address, HttpStatus.SEE_OTHER);
        }
    }

    private Handler form(AccessTokens.Access needed, Handler action) {
        return request -> {
            requireOwnSite(request);
            Sessions.Visitor visitor = visitor(request)
                    .orElseThrow(() -> new UnauthorizedResponse("you are logged out; log in and try again"));
            if (!AccessTokens.same(Inputs.text(request, "proof"), proof(request, visitor))) {
                throw new ForbiddenResponse("this form is from another login; reload its page and try again");
            }
            if (visitor.access().compareTo(needed) < 0) {
                throw new ForbiddenResponse("this login may only read");
            }
            action.handle(request);
        };
    }

    private void login(Context request) {
        requireOwnSite(request);
        String ticket = Inputs.text(request, "ticket");
        Optional<Sessions.Visitor> admitted = ticket.isEmpty() ? holderOfToken(request) : sessions.redeem(ticket);
        String next = Inputs.text(request, "next");
        if (admitted.isPresent()) {
            keep(request, SESSION, sessions.issue(Sessions.Kind.COOKIE, admitted.get(), SESSION_LIFE), SESSION_LIFE);
            keep(request, WANTED, "", Duration.ZERO);
            goTo(request, next);
        } else if (!ticket.isEmpty() && visitor(request).isPresent()) {
            // Whoever opens their link a second time is in already.
            goTo(request, next);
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
        Html.send(request, "login", frame(request), new Login(next, error));
    }

    private Optional<Sessions.Visitor> visitor(Context request) {
        return sessions.verify(Sessions.Kind.COOKIE, request.cookie(SESSION));
    }

    private String proof(Context request, Sessions.Visitor visitor) {
        return sessions.formProof(visitor, String.valueOf(request.cookie(SESSION)));
    }

    private static String wanted(Context request) {
        String kept = Objects.requireNonNullElse(request.cookie(WANTED), "");
        return kept.matches("(?:[^%]|%\\p{XDigit}{2})*+") ? URLDecoder.decode(kept, StandardCharsets.UTF_8) : "";
    }

    private static void requireOwnSite(Context request) {
        if (Set.of("cross-site", "same-site").contains(String.valueOf(request.header("Sec-Fetch-Site")))) {
            throw new ForbiddenResponse("this form was sent from another site");
        }
    }

    /** Lax, and not Strict, so that a link in a chat message or a page opens without a new login. */
    private void keep(Context request, String name, String value, Duration life) {
        request.cookie(new Cookie(name, value, "/", (int) life.toSeconds(), https, true, null, SameSite.LAX));
    }
}
