package dev.belfry.notifiers.email;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.notifiers.SendResult.RetryLater;
import dev.belfry.notifiers.http.Answer;
import dev.belfry.notifiers.http.CallDeadline;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.notifiers.http.Endpoint;
import dev.belfry.notifiers.http.Endpoint.Repeats;
import dev.belfry.notifiers.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gets the OAuth tokens for XOAUTH2, and renews each well before it expires. */
final class OAuthTokens {
    /** For a server that does not say how long its tokens last. */
    private static final long ASSUMED_SECONDS = 600;

    private final Map<String, String> form = new LinkedHashMap<>();
    private final Endpoint endpoint;
    private final InstantSource clock;
    private @Nullable Token held;

    private record Token(String value, Instant renewAt, Instant expiresAt) {}

    OAuthTokens(EmailSettings.OAuth oauth, InstantSource clock) {
        String refreshToken = oauth.refreshToken();
        form.put("grant_type", refreshToken == null ? "client_credentials" : "refresh_token");
        form.put("client_id", oauth.clientId());
        form.put("client_secret", oauth.clientSecret());
        Optional.ofNullable(oauth.scope()).ifPresent(scope -> form.put("scope", scope));
        Optional.ofNullable(refreshToken).ifPresent(token -> form.put("refresh_token", token));
        this.endpoint = new Endpoint(
                "the OAuth server",
                oauth.tokenUrl(),
                Repeats.HARMLESS,
                List.of(oauth.clientSecret(), Objects.requireNonNullElse(refreshToken, "")));
        this.clock = clock;
    }

    /** While the OAuth server is down, a token that is due for renewal serves until it expires. */
    synchronized String get(CallDeadline deadline) throws CallFailed {
        Token token = held;
        if (token != null && clock.instant().isBefore(token.renewAt())) {
            return token.value();
        }
        try {
            token = request(deadline);
            held = token;
        } catch (CallFailed e) {
            if (token == null || !clock.instant().isBefore(token.expiresAt())) {
                throw e;
            }
        }
        return token.value();
    }

    synchronized boolean holdsOne() {
        return held != null;
    }

    /** Call it when the mail server has refused the token, which may have been revoked. */
    synchronized void discard() {
        held = null;
    }

    private Token request(CallDeadline deadline) throws CallFailed {
        Instant now = clock.instant();
        Answer answer = endpoint.postForm(form, Map.of(), deadline);
        JsonNode body = Json.read(answer.body());
        answer.requireSuccess(body.path("error").asText() + " "
                + body.path("error_description").asText());
        String value = body.path("access_token").asText();
        if (value.isEmpty()) {
            throw new CallFailed(new RetryLater("the OAuth server's answer has no access_token: check token_url"));
        }
        Duration life = Duration.ofSeconds(body.path("expires_in").asLong(ASSUMED_SECONDS));
        return new Token(value, now.plus(life.multipliedBy(3).dividedBy(4)), now.plus(life));
    }
}
