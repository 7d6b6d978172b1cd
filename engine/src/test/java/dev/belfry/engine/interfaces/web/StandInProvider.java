package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import dev.belfry.engine.interfaces.web.route.Callers;
import io.javalin.Javalin;
import io.javalin.http.Context;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/** A small OpenID Connect provider on loopback. Like a real one, it checks the client and PKCE, and takes each code and refresh token once. */
public final class StandInProvider implements AutoCloseable {
    private record Grant(String person, String nonce, String challenge) {}

    public final Map<String, List<String>> groups = new ConcurrentHashMap<>();
    final AtomicInteger renewals = new AtomicInteger();
    volatile Consumer<JWTClaimsSet.Builder> change = claims -> {};
    volatile Function<JWTClaimsSet, String> encode = this::signed;
    volatile boolean down;
    volatile boolean takesCodesTwice;
    volatile boolean givesRefreshTokens = true;
    volatile boolean renewsIdTokens = true;

    private final Map<String, Grant> grants = new ConcurrentHashMap<>();
    private final Javalin server;
    private volatile ECKey key = newKey();

    public StandInProvider() {
        server = Javalin.create(javalin -> {
                    javalin.startup.showJavalinBanner = false;
                    javalin.startup.showOldJavalinVersionWarning = false;
                    javalin.routes.before(request -> {
                        if (down) {
                            request.status(503).skipRemainingHandlers();
                        }
                    });
                    javalin.routes.get(
                            "/.well-known/openid-configuration",
                            request -> request.json(Map.of(
                                    "issuer", issuer(),
                                    "authorization_endpoint", issuer() + "/authorize",
                                    "token_endpoint", issuer() + "/token",
                                    "userinfo_endpoint", issuer() + "/userinfo",
                                    "jwks_uri", issuer() + "/keys",
                                    "subject_types_supported", List.of("public"))));
                    javalin.routes.get("/keys", request -> request.json(new JWKSet(key.toPublicJWK()).toJSONObject()));
                    javalin.routes.get(
                            "/userinfo",
                            request -> request.json(
                                    claims(Callers.bearer(request)).build().toJSONObject()));
                    javalin.routes.post("/token", this::token);
                })
                .start("127.0.0.1", 0);
    }

    public String issuer() {
        return "http://127.0.0.1:" + server.port();
    }

    /** What follows {@code web: login:} in a configuration. */
    public String settings() {
        return "{issuer: '" + issuer() + "', client_id: belfry, client_secret: the-client-secret}";
    }

    /** The person signs in at this address. Gives the path and query that their browser is sent back to. */
    public String authorize(String address, String person) {
        Map<String, List<String>> query =
                URLUtils.parseParameters(URI.create(address).getRawQuery());
        assertThat(address).startsWith(issuer() + "/authorize?");
        assertThat(query)
                .containsEntry("code_challenge_method", List.of("S256"))
                .containsEntry("response_type", List.of("code"));
        String code = grant(new Grant(
                person, query.get("nonce").get(0), query.get("code_challenge").get(0)));
        return URI.create(query.get("redirect_uri").get(0)).getPath() + "?code=" + code + "&state="
                + query.get("state").get(0);
    }

    void rotateKey() {
        key = newKey();
    }

    private void token(Context request) {
        boolean first = "authorization_code".equals(request.formParam("grant_type"));
        String given = request.formParam(first ? "code" : "refresh_token");
        Grant grant = first && takesCodesTwice ? grants.get(given) : grants.remove(given);
        String client = "Basic "
                + Base64.getEncoder().encodeToString("belfry:the-client-secret".getBytes(StandardCharsets.UTF_8));
        if (grant == null
                || !groups.containsKey(grant.person())
                || !client.equals(request.header("Authorization"))
                || (first
                        && !CodeChallenge.compute(
                                        CodeChallengeMethod.S256, new CodeVerifier(request.formParam("code_verifier")))
                                .getValue()
                                .equals(grant.challenge()))) {
            request.status(400).json(Map.of("error", "invalid_grant"));
            return;
        }
        renewals.addAndGet(first ? 0 : 1);
        Map<String, String> answer = new HashMap<>(Map.of("token_type", "Bearer", "access_token", grant.person()));
        if (givesRefreshTokens) {
            answer.put("refresh_token", grant(grant));
        }
        if (first || renewsIdTokens) {
            JWTClaimsSet.Builder claims = claims(grant.person()).claim("nonce", first ? grant.nonce() : null);
            change.accept(claims);
            answer.put("id_token", encode.apply(claims.build()));
        }
        request.json(answer);
    }

    private JWTClaimsSet.Builder claims(String person) {
        return new JWTClaimsSet.Builder()
                .issuer(issuer())
                .audience("belfry")
                .subject("id-" + person)
                .issueTime(Date.from(Instant.now()))
                .expirationTime(Date.from(Instant.now().plusSeconds(300)))
                .claim("email", person + "@example.com")
                .claim("email_verified", true)
                .claim("groups", groups.get(person));
    }

    private String grant(Grant grant) {
        String code = UUID.randomUUID().toString();
        grants.put(code, grant);
        return code;
    }

    private String signed(JWTClaimsSet claims) {
        return signed(claims, key);
    }

    /** Names the provider's key, whichever key signs. */
    String signed(JWTClaimsSet claims, ECKey signer) {
        try {
            var token = new SignedJWT(
                    new JWSHeader.Builder(JWSAlgorithm.ES256)
                            .keyID(key.getKeyID())
                            .build(),
                    claims);
            token.sign(new ECDSASigner(signer));
            return token.serialize();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    static ECKey newKey() {
        try {
            return new ECKeyGenerator(Curve.P_256)
                    .keyID(UUID.randomUUID().toString())
                    .generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        server.stop();
    }
}
