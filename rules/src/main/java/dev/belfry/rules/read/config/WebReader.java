package dev.belfry.rules.read.config;

import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.environment.Addresses;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Shape;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code web}. */
record WebReader(Environment environment, boolean hasTeams) {
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:\\[([\\w:.%]+)]:|([\\w.-]*):)?(\\d{1,5})");
    static final Config.Web USUAL = Config.Web.at("127.0.0.1", 8470);

    static final Shape SHAPE = new Shape();
    private static final Field<Config.Web> LISTEN =
            SHAPE.optional("listen", TEXT.map(WebReader::listening), "host and port; default 127.0.0.1:8470");
    private static final Field<String> URL =
            SHAPE.optional("url", Addresses.BASE_URL, "the base of the links in notifications");
    private static final Field<String> TOKEN = SHAPE.optional(
            "token", TEXT, "opens the console and the API; default one that is generated into the state folder");
    private static final Field<String> READ_TOKEN =
            SHAPE.optional("read_token", TEXT, "a token that can look but not change");

    private static final Shape PROVIDER = new Shape();
    private static final Field<String> ISSUER =
            PROVIDER.required("issuer", Addresses.URL, "the OpenID Connect provider, as its tokens name it");
    private static final Field<String> CLIENT_ID = PROVIDER.required("client_id", TEXT, "Belfry's name there");
    private static final Field<String> CLIENT_SECRET =
            PROVIDER.optional("client_secret", TEXT, "its secret; none for a public client");
    private static final Field<String> GROUPS_CLAIM =
            PROVIDER.optional("groups_claim", TEXT, "the claim that lists a person's groups; default groups");
    private static final Field<List<String>> SCOPES =
            PROVIDER.optional("scopes", TEXT.list(), "what to ask for besides openid; default email and profile");
    private static final Field<Fields> LOGIN = SHAPE.optional("login", PROVIDER.type(), "where people sign in");
    private static final Field<List<String>> ADMINS =
            SHAPE.optional("admins", TeamReader.PEOPLE, "groups or mail addresses that may see and do everything");

    Config.Web read(Fields web) {
        if (web.has(READ_TOKEN) && web.need(READ_TOKEN).equals(web.get(TOKEN))) {
            web.error(READ_TOKEN, "read_token must differ from token");
        }
        if (web.has(LOGIN) && !web.has(URL)) {
            web.error(LOGIN, "login needs url beside it, the address to which the provider sends people back");
        }
        if (web.has(LOGIN) && !web.has(ADMINS) && !hasTeams) {
            web.error(LOGIN, "whoever signs in would see nothing; add admins, or teams with members");
        }
        Config.Web listen = web.or(LISTEN, USUAL);
        return new Config.Web(
                listen.host(),
                listen.port(),
                web.get(URL),
                environment.secretIfAny(web.get(TOKEN)),
                environment.secretIfAny(web.get(READ_TOKEN)),
                web.has(LOGIN) ? provider(web.need(LOGIN)) : null,
                web.or(ADMINS, List.of()));
    }

    private Config.Provider provider(Fields login) {
        return new Config.Provider(
                login.need(ISSUER),
                login.need(CLIENT_ID),
                environment.secretIfAny(login.get(CLIENT_SECRET)),
                login.or(GROUPS_CLAIM, "groups"),
                login.or(SCOPES, List.of("email", "profile")));
    }

    private static Config.Web listening(String text) {
        Matcher address = HOST_AND_PORT.matcher(text);
        if (!address.matches() || Integer.parseInt(address.group(3)) > 65_535) {
            throw new IllegalArgumentException("\"" + text + "\" is not a host and port; write it as 127.0.0.1:8470");
        }
        String host = address.group(1) != null
                ? address.group(1)
                : Objects.requireNonNullElse(address.group(2), USUAL.host());
        return Config.Web.at(host.isEmpty() ? "0.0.0.0" : host, Integer.parseInt(address.group(3)));
    }
}
