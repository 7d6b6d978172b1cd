package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.daemon.Caller;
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
final class Callers {
    static final String SESSION = "belfry_session";

    private static final String BEARER = "Bearer ";

    /** A stranger asked for a page, and gets the login page in its place. */
    static final class LoginNeeded extends RuntimeException {
        LoginNeeded() {
            super(null, null, false, false);
        }
    }

    private final AccessTokens tokens;
    private final Sessions sessions;
    private final ZoneId zone;
    private final InstantSource clock;

    Callers(AccessTokens tokens, Sessions sessions, ZoneId zone, InstantSource clock) {
        this.tokens = tokens;
        this.sessions = sessions;
        this.zone = zone;
        this.clock = clock;
    }

    Caller ofApiCall(Context request) {
        String header = Objects.requireNonNullElse(request.header("Authorization"), "");
        boolean bearer = header.regionMatches(true, 0, BEARER, 0, BEARER.length());
        AccessTokens.Access access =
                tokens.accessOf(bearer ? header.substring(BEARER.length()).strip() : null);
        if (access == AccessTokens.Access.NONE) {
            request.header("WWW-Authenticate", "Bearer");
            throw new UnauthorizedResponse("the token is missing or wrong; send it as Authorization: Bearer TOKEN");
        }
        return callerOf(access);
    }

    Caller ofPage(Context request) {
        return callerOf(visitor(request).orElseThrow(LoginNeeded::new).access());
    }

    Caller ofForm(Context request) {
        requireOwnSite(request);
        Sessions.Visitor visitor = visitor(request)
                .orElseThrow(() -> new UnauthorizedResponse("you are logged out; log in and try again"));
        if (!AccessTokens.same(Inputs.text(request, "proof"), proof(request, visitor))) {
            throw new ForbiddenResponse("this form is from another login; reload its page and try again");
        }
        return callerOf(visitor.access());
    }

    Frame frame(Context request) {
        Frame.Viewer viewer = visitor(request)
                .map(visitor -> new Frame.Viewer(
                        visitor.name(), callerOf(visitor.access()).mayAct(), proof(request, visitor)))
                .orElse(Frame.Viewer.STRANGER);
        return new Frame(request.path(), request.queryParamMap(), viewer, clock.instant(), zone);
    }

    Optional<Sessions.Visitor> visitor(Context request) {
        return sessions.verify(Sessions.Kind.COOKIE, request.cookie(SESSION));
    }

    static void requireOwnSite(Context request) {
        if (Set.of("cross-site", "same-site").contains(String.valueOf(request.header("Sec-Fetch-Site")))) {
            throw new ForbiddenResponse("this form was sent from another site");
        }
    }

    private String proof(Context request, Sessions.Visitor visitor) {
        return sessions.formProof(visitor, String.valueOf(request.cookie(SESSION)));
    }

    private static Caller callerOf(AccessTokens.Access access) {
        return access == AccessTokens.Access.WRITE ? Caller.OPERATOR : Caller.READER;
    }
}
