package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.interfaces.web.api.Api;
import dev.belfry.engine.interfaces.web.api.Requests;
import dev.belfry.engine.interfaces.web.login.IdentityProvider;
import dev.belfry.engine.interfaces.web.login.Person;
import dev.belfry.engine.interfaces.web.login.Secrets;
import dev.belfry.engine.interfaces.web.login.Sessions;
import dev.belfry.engine.interfaces.web.route.Callers;
import dev.belfry.engine.interfaces.web.route.Cookies;
import dev.belfry.engine.interfaces.web.route.Html;
import dev.belfry.engine.interfaces.web.route.Router;
import dev.belfry.engine.support.Words;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnauthorizedResponse;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends people to the identity provider, and takes them back: into the console, or with a code for `belfry login`. */
final class SignInRoutes {
    static final String START = "/sign-in";
    static final String RETURN = "/signed-in";

    private static final Logger LOG = LoggerFactory.getLogger(SignInRoutes.class);
    private static final Duration ATTEMPT_LIFE = Duration.ofMinutes(15);
    private static final int LONGEST_NEXT = 1_000;
    private static final Pattern KEPT = Pattern.compile("(\\w+) (\\w*) (.*)");

    private final @Nullable IdentityProvider provider;
    private final Sessions sessions;
    private final LoginRoutes login;
    private final Callers callers;
    private final Cookies cookies;

    SignInRoutes(
            @Nullable IdentityProvider provider,
            Sessions sessions,
            LoginRoutes login,
            Callers callers,
            Cookies cookies) {
        this.provider = provider;
        this.sessions = sessions;
        this.login = login;
        this.callers = callers;
        this.cookies = cookies;
    }

    void addTo(Router routes) {
        routes.open(HandlerType.GET, START, this::start);
        routes.open(HandlerType.GET, RETURN, this::finish);
        routes.open(HandlerType.POST, Router.API + "/login", this::redeem);
    }

    /** Nothing is stored for a stranger: the attempt is in their cookie, so they may come back to any node. */
    private void start(Context request) {
        var attempt = new IdentityProvider.Attempt(Secrets.random());
        String challenge = param(request, "challenge");
        if (!challenge.matches("(\\p{XDigit}{64})?")) {
            throw new Refusal("this link is incomplete; copy all of what `belfry login` printed");
        }
        String next = param(request, "next");
        URI address = provider().address(attempt);
        cookies.set(
                request,
                Cookies.Name.ATTEMPT,
                String.join(" ", attempt.secret(), challenge, next.length() > LONGEST_NEXT ? "" : next),
                ATTEMPT_LIFE);
        request.redirect(address.toString(), HttpStatus.SEE_OTHER);
    }

    private void finish(Context request) {
        Matcher kept = KEPT.matcher(cookies.get(request, Cookies.Name.ATTEMPT));
        var attempt = new IdentityProvider.Attempt(kept.matches() ? kept.group(1) : Secrets.random());
        if (!Secrets.same(param(request, "state"), attempt.state())) {
            refuse(request, "", "That sign-in has expired, or began in another browser or tab. Please try again.");
            return;
        }
        String challenge = kept.group(2);
        String next = kept.group(3);
        cookies.clear(request, Cookies.Name.ATTEMPT);
        if (param(request, "code").isEmpty()) {
            refuse(
                    request,
                    next,
                    "The identity provider did not sign you in: "
                            + (param(request, "error") + " " + param(request, "error_description")).strip());
            return;
        }
        Person person = provider().signIn(attempt, param(request, "code"));
        if (!sessions.spend(attempt)) {
            refuse(request, next, "That sign-in was used already. Please try again.");
            return;
        }
        LOG.info("{} signed in, with the groups {}", person.name(), Words.listed(person.groups(), 20));
        if (challenge.isEmpty()) {
            login.admit(request, sessions.open(person), next);
        } else {
            Html.send(request, "loginCode", callers.frame(request), sessions.codeFor(person, challenge));
        }
    }

    private void redeem(Context request) {
        var body = Api.body(request, Requests.LoginCode.class);
        String token = sessions.redeemCode(String.valueOf(body.code()), String.valueOf(body.verifier()))
                .orElseThrow(() ->
                        new UnauthorizedResponse("that code is wrong, has expired, or is for another `belfry login`"));
        request.json(Map.of("token", token));
    }

    private void refuse(Context request, String next, String cause) {
        login.loginPage(request.status(HttpStatus.UNAUTHORIZED), next, cause);
    }

    private IdentityProvider provider() {
        if (provider == null) {
            throw Refusal.notFound("this Belfry has no sign-in; its operator sets one up under web.login");
        }
        return provider;
    }

    private static String param(Context request, String name) {
        return Objects.requireNonNullElse(request.queryParam(name), "").strip();
    }
}
