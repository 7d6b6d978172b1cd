package dev.belfry.rules.destinations;

import static dev.belfry.rules.yaml.Types.ANY_TEXT;
import static dev.belfry.rules.yaml.Types.TEXT;
import static dev.belfry.rules.yaml.Types.integer;
import static dev.belfry.rules.yaml.Types.keyword;

import dev.belfry.rules.environment.Addresses;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Shape;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

public record Email(
        String host,
        int port,
        Tls tls,
        @Nullable String user,
        @Nullable Secret password,
        @Nullable OAuth oauth,
        String from,
        List<String> to)
        implements Settings {

    /** @param refreshToken null for the client credentials grant */
    public record OAuth(
            String tokenUrl,
            String clientId,
            Secret clientSecret,
            @Nullable String scope,
            @Nullable Secret refreshToken) {}

    public enum Tls {
        STARTTLS,
        IMPLICIT,
        NONE
    }

    private static final Shape OAUTH = new Shape();
    private static final Field<String> TOKEN_URL =
            OAUTH.required("token_url", Addresses.URL, "where tokens are issued");
    private static final Field<String> CLIENT_ID = OAUTH.required("client_id", TEXT, "the application's id");
    private static final Field<String> CLIENT_SECRET =
            OAUTH.required("client_secret", TEXT, "the application's secret");
    private static final Field<String> SCOPE =
            OAUTH.optional("scope", TEXT, "such as https://outlook.office365.com/.default");
    private static final Field<String> REFRESH_TOKEN =
            OAUTH.optional("refresh_token", TEXT, "for a provider that issues mail tokens only with a user's consent");

    private static final Shape KEYS = new Shape();
    private static final Field<String> HOST = KEYS.required("host", TEXT, "the SMTP server");
    private static final Field<Integer> PORT =
            KEYS.optional("port", integer(1, 65_535), "default 587, or 465 with implicit TLS, or 25 with none");
    private static final Field<Tls> TLS = KEYS.optional("tls", keyword(Tls.class), "default starttls");
    private static final Field<String> USER = KEYS.optional("user", TEXT, "the user to sign in as");
    private static final Field<String> PASSWORD = KEYS.optional("password", ANY_TEXT, "the user's password");
    private static final Field<Fields> LOGIN =
            KEYS.optional("oauth", OAUTH.type(), "logs in by XOAUTH2, in place of password");
    private static final Field<String> FROM = KEYS.required("from", Addresses.MAILBOX, "the sender's address");
    private static final Field<List<String>> TO =
            KEYS.optional("to", Addresses.MAILBOX.list(), "who gets mail unless a rule chooses");
    private static final Field<List<String>> DOMAINS =
            KEYS.optional("allowed_domains", TEXT.list(), "where rules may send; default the domain of from");

    public static final DestinationKind KIND = new DestinationKind(KEYS, "none", List.of(Email.class)) {
        @Override
        public Settings read(Fields keys, Environment environment) {
            if (keys.has(LOGIN)) {
                keys.oneOf(PASSWORD, LOGIN);
            } else {
                keys.bothOrNeither(USER, PASSWORD);
            }
            Tls tls = keys.or(TLS, Tls.STARTTLS);
            int usualPort = switch (tls) {
                case STARTTLS -> 587;
                case IMPLICIT -> 465;
                case NONE -> 25;
            };
            return new Email(
                    keys.need(HOST),
                    keys.or(PORT, usualPort),
                    tls,
                    keys.has(LOGIN) ? keys.or(USER, Addresses.withoutName(keys.need(FROM))) : keys.get(USER),
                    environment.secretIfAny(keys.get(PASSWORD)),
                    keys.has(LOGIN) ? oauth(keys.need(LOGIN), environment) : null,
                    keys.need(FROM),
                    keys.or(TO, List.of()));
        }

        @Override
        public List<String> allowed(Fields keys) {
            return keys.has(DOMAINS)
                    ? keys.need(DOMAINS).stream()
                            .map(domain -> domain.toLowerCase(Locale.ROOT))
                            .toList()
                    : Addresses.domainOf(Addresses.withoutName(keys.need(FROM))).stream()
                            .toList();
        }

        @Override
        public boolean isConversation() {
            return true;
        }
    };

    private static OAuth oauth(Fields keys, Environment environment) {
        return new OAuth(
                keys.need(TOKEN_URL),
                keys.need(CLIENT_ID),
                environment.secret(keys.need(CLIENT_SECRET)),
                keys.get(SCOPE),
                environment.secretIfAny(keys.get(REFRESH_TOKEN)));
    }

    @Override
    public String target() {
        return to.toString();
    }

    @Override
    public String audience(String name, String route, boolean addressed) {
        return addressed ? "" : route;
    }

    @Override
    public boolean needsAddress() {
        return to.isEmpty();
    }
}
