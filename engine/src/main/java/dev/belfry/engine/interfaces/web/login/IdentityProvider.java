package dev.belfry.engine.interfaces.web.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWT;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.UserInfoRequest;
import com.nimbusds.openid.connect.sdk.UserInfoResponse;
import com.nimbusds.openid.connect.sdk.claims.ClaimsSet;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.token.OIDCTokens;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.config.Config;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** An OpenID Connect provider. It is first called when someone signs in, so the daemon starts while it is down. */
public final class IdentityProvider {
    private static final int TIMEOUT_MILLIS = 5_000;
    private static final int MOST_KEY_BYTES = 500_000;
    private static final int LONGEST_NAME = 100;

    /** One sign-in, from the browser's leaving to its return. Only that browser holds the secret. */
    public record Attempt(String secret) {
        public String state() {
            return Secrets.derived(secret, "state");
        }

        private Nonce nonce() {
            return new Nonce(Secrets.derived(secret, "nonce"));
        }

        private CodeVerifier verifier() {
            return new CodeVerifier(Secrets.derived(secret, "verifier"));
        }
    }

    private record Discovered(OIDCProviderMetadata metadata, IDTokenValidator validator) {}

    private interface Call<T> {
        T make(Discovered provider) throws IOException, GeneralException, JOSEException, BadJOSEException;
    }

    /** Limits the calls at once, so that a provider that hangs cannot occupy all of the server's threads. */
    private final Semaphore turns = new Semaphore(12);

    private final Config.Provider settings;
    private final ClientID client;
    private final URI returnTo;
    private volatile @Nullable Discovered discovered;

    public IdentityProvider(Config.Provider settings, String returnTo) {
        this.settings = settings;
        this.client = new ClientID(settings.clientId());
        this.returnTo = URI.create(returnTo);
    }

    /** Where the browser goes to sign in. */
    public URI address(Attempt attempt) {
        var scope = new Scope("openid");
        settings.scopes().forEach(scope::add);
        return call(provider -> new AuthenticationRequest.Builder(ResponseType.CODE, scope, client, returnTo)
                .endpointURI(provider.metadata().getAuthorizationEndpointURI())
                .state(new State(attempt.state()))
                .nonce(attempt.nonce())
                .codeChallenge(attempt.verifier(), CodeChallengeMethod.S256)
                .build()
                .toURI());
    }

    /** @param code that the browser came back with */
    public Person signIn(Attempt attempt, String code) {
        return call(provider -> {
            OIDCTokens tokens = tokens(
                    provider, new AuthorizationCodeGrant(new AuthorizationCode(code), returnTo, attempt.verifier()));
            JWT idToken = tokens.getIDToken();
            if (idToken == null) {
                throw ProviderException.refused("the provider gave no ID token");
            }
            return person(provider.validator().validate(idToken, attempt.nonce()), tokens, null);
        });
    }

    /** The same person, with the groups that they have now. */
    Person renew(Person known) {
        if (known.refreshToken() == null) {
            throw ProviderException.refused("the provider gave no refresh token");
        }
        var grant = new RefreshTokenGrant(new RefreshToken(known.refreshToken()));
        Person renewed = call(provider -> {
            OIDCTokens tokens = tokens(provider, grant);
            // A provider need not give an ID token a second time.
            ClaimsSet claims = tokens.getIDToken() == null
                    ? userInfo(provider, tokens)
                    : provider.validator().validate(tokens.getIDToken(), null);
            return person(claims, tokens, known.refreshToken());
        });
        if (!renewed.subject().equals(known.subject())) {
            throw ProviderException.refused("the provider named another person");
        }
        return renewed;
    }

    private <T> T call(Call<T> call) {
        if (!turns.tryAcquire()) {
            throw ProviderException.unavailable("too many calls are waiting for it");
        }
        try {
            return call.make(discover());
        } catch (BadJOSEException e) {
            throw ProviderException.refused("its ID token is not valid (" + e.getMessage() + ")");
        } catch (IOException | GeneralException | JOSEException e) {
            // Its addresses may have changed.
            discovered = null;
            throw ProviderException.unavailable(String.valueOf(e.getMessage()));
        } finally {
            turns.release();
        }
    }

    private Discovered discover() throws IOException, GeneralException {
        Discovered known = discovered;
        if (known == null) {
            var issuer = new Issuer(settings.issuer());
            var metadata = OIDCProviderMetadata.resolve(issuer, TIMEOUT_MILLIS, TIMEOUT_MILLIS);
            // The keys are fetched again whenever a token names a new one. Tokens come only from the provider itself,
            // so no stranger can cause that, and it needs no rate limit.
            var keys = JWKSourceBuilder.<SecurityContext>create(
                            metadata.getJWKSetURI().toURL(),
                            new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MOST_KEY_BYTES))
                    .rateLimited(false)
                    .refreshAheadCache(false)
                    .build();
            known = new Discovered(
                    metadata,
                    new IDTokenValidator(
                            issuer,
                            client,
                            new JWSVerificationKeySelector<>(JWSAlgorithm.Family.SIGNATURE, keys),
                            null));
            discovered = known;
        }
        return known;
    }

    private OIDCTokens tokens(Discovered provider, AuthorizationGrant grant) throws IOException, ParseException {
        TokenResponse answer = OIDCTokenResponseParser.parse(
                send(tokenRequest(provider.metadata(), grant).build().toHTTPRequest()));
        if (!answer.indicatesSuccess()) {
            throw failure(answer.toErrorResponse().getErrorObject());
        }
        return ((OIDCTokenResponse) answer).getOIDCTokens();
    }

    private TokenRequest.Builder tokenRequest(OIDCProviderMetadata metadata, AuthorizationGrant grant) {
        URI endpoint = metadata.getTokenEndpointURI();
        if (settings.clientSecret() == null) {
            return new TokenRequest.Builder(endpoint, client, grant);
        }
        var secret = new Secret(settings.clientSecret().reveal());
        List<ClientAuthenticationMethod> methods = metadata.getTokenEndpointAuthMethods();
        boolean basic = methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC);
        return new TokenRequest.Builder(
                endpoint, basic ? new ClientSecretBasic(client, secret) : new ClientSecretPost(client, secret), grant);
    }

    private static ClaimsSet userInfo(Discovered provider, OIDCTokens tokens) throws IOException, ParseException {
        URI endpoint = provider.metadata().getUserInfoEndpointURI();
        if (endpoint == null) {
            throw ProviderException.refused("the provider gave no ID token");
        }
        UserInfoResponse answer =
                UserInfoResponse.parse(send(new UserInfoRequest(endpoint, tokens.getAccessToken()).toHTTPRequest()));
        if (!answer.indicatesSuccess()) {
            throw failure(answer.toErrorResponse().getErrorObject());
        }
        return Objects.requireNonNullElseGet(answer.toSuccessResponse().getUserInfo(), ClaimsSet::new);
    }

    private static HTTPResponse send(HTTPRequest request) throws IOException {
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        request.setFollowRedirects(false);
        return request.send();
    }

    /** Only an OAuth error is a refusal. Anything else may be a proxy's page in an outage, which must log nobody out. */
    private static ProviderException failure(ErrorObject error) {
        int status = error.getHTTPStatusCode();
        return error.getCode() == null || status >= 500 || status == 429
                ? ProviderException.unavailable("HTTP " + status)
                : ProviderException.refused(
                        error.getCode() + (error.getDescription() == null ? "" : " (" + error.getDescription() + ")"));
    }

    private Person person(ClaimsSet claims, OIDCTokens tokens, @Nullable String formerRefreshToken) {
        String subject = String.valueOf(claims.getStringClaim("sub"));
        // At many providers, people can type any address into their profile.
        String email = String.valueOf(claims.getClaim("email_verified")).equals("true")
                ? claims.getStringClaim("email")
                : null;
        String name = email != null
                ? email
                : Objects.requireNonNullElse(claims.getStringClaim("preferred_username"), subject);
        RefreshToken refreshToken = tokens.getRefreshToken();
        return new Person(
                settings.issuer(),
                subject,
                Words.shortened(name, LONGEST_NAME),
                email,
                groups(claims.toJSONObject(), settings.groupsClaim()),
                refreshToken == null ? formerRefreshToken : refreshToken.getValue());
    }

    /** A name with dots is one claim, or else a path such as realm_access.roles. */
    private static List<String> groups(Map<?, ?> claims, String name) {
        Object value = claims.get(name);
        int dot = name.indexOf('.');
        if (value == null) {
            return dot > 0 && claims.get(name.substring(0, dot)) instanceof Map<?, ?> inner
                    ? groups(inner, name.substring(dot + 1))
                    : List.of();
        }
        return value instanceof List<?> list
                ? list.stream().map(String::valueOf).toList()
                : List.of(value.toString());
    }
}
