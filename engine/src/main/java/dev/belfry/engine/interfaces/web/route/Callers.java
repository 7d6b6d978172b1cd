package dev.belfry.engine.interfaces.web.route;

import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.interfaces.web.login.AccessTokens;
import dev.belfry.engine.interfaces.web.login.Secrets;
import dev.belfry.engine.interfaces.web.login.Sessions;
import dev.belfry.engine.interfaces.web.page.Frame;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.UnauthorizedResponse;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Finds out who is asking: from the token of an API call, or from a browser's cookie. */
public final class Callers {
    private static final String VISITOR = "visitor";

    private static final String BEARER = "Bearer ";

    /** A stranger asked for a page, and gets the login page in its place. */
    public static final class LoginNeeded extends RuntimeException {
        LoginNeeded() {
            super(null, null, false, false);
        }
    }

    private final AccessTokens tokens;
    private final Sessions sessions;
    private final Cookies cookies;
    private final ZoneId zone;
    private final InstantSource clock;

    public Callers(AccessTokens tokens, Sessions sessions, Cookies cookies, ZoneId zone, InstantSource clock) {
        this.cookies = cookies;
        this.tokens = tokens;
        this.sessions = sessions;
        this.zone = zone;
        this.clock = clock;
    }

    /** Accepts a token of the configuration, or one that `belfry login` got. */
    Caller ofApiCall(Context request) {
        String token = bearer(request);
        return tokens.holderOf(token)
                .or(() -> token.isEmpty()
                        ? Optional.empty()
                        : sessions.find(token).map(Sessions.Visitor::caller))
                .orElseThrow(() -> {
                    request.header("WWW-Authenticate", "Bearer");
                    return new UnauthorizedResponse(
                            "the token is missing or wrong; send it as Authorization: Bearer TOKEN");
                });
    }

    Caller ofPage(Context request) {
        return visitor(request).orElseThrow(LoginNeeded::new).caller();
    }

    Caller ofForm(Context request) {
        requireOwnSite(request);
        Sessions.Visitor visitor = visitor(request)
                .orElseThrow(() -> new UnauthorizedResponse("you are logged out; log in and try again"));
        requireProof(request);
        return visitor.caller();
    }

    /** Needs neither the state nor the provider, so that the error page can be rendered while they are down. */
    public Frame frame(Context request) {
        Sessions.Visitor visitor = request.attribute(VISITOR);
        Frame.Viewer viewer = visitor == null
                ? Frame.Viewer.STRANGER
                : new Frame.Viewer(visitor.name(), visitor.caller(), proof(request));
        return new Frame(request.path(), request.queryParamMap(), viewer, clock.instant(), zone);
    }

    public Optional<Sessions.Visitor> visitor(Context request) {
        String secret = cookies.get(request, Cookies.Name.SESSION);
        Optional<Sessions.Visitor> visitor = secret.isEmpty() ? Optional.empty() : sessions.find(secret);
        visitor.ifPresent(known -> request.attribute(VISITOR, known));
        return visitor;
    }

    /** Empty if the call has none. */
    public static String bearer(Context request) {
        String header = Objects.requireNonNullElse(request.header("Authorization"), "");
        return header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? header.substring(BEARER.length()).strip()
                : "";
    }

    public void requireProof(Context request) {
        if (!Secrets.same(Inputs.text(request, "proof"), proof(request))) {
            throw new ForbiddenResponse("this form is from another login; reload its page and try again");
        }
    }

    public static void requireOwnSite(Context request) {
        if (Set.of("cross-site", "same-site").contains(String.valueOf(request.header("Sec-Fetch-Site")))) {
            throw new ForbiddenResponse("this form was sent from another site");
        }
    }

    /** What a form must send back to show that it came from a page that this cookie opened. */
    private String proof(Context request) {
        return Secrets.derived(cookies.get(request, Cookies.Name.SESSION), "form");
    }
}
