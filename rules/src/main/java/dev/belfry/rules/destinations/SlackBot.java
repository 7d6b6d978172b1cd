package dev.belfry.rules.destinations;

import static dev.belfry.rules.yaml.Types.REFERENCE;
import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.environment.Addresses;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Shape;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** @param appToken null unless messages have buttons */
public record SlackBot(
        Secret token,
        String channel,
        String apiUrl,
        @Nullable Secret appToken) implements Settings {
    private static final Shape KEYS = new Shape();
    private static final Field<String> WEBHOOK_URL =
            KEYS.optional("webhook_url", Addresses.URL, "an incoming webhook, in place of token and channel");
    private static final Field<String> TOKEN = KEYS.optional("token", TEXT, "a bot token");
    private static final Field<String> CHANNEL =
            KEYS.optional("channel", REFERENCE, "where the bot posts unless a rule chooses");
    private static final Field<String> API_URL =
            KEYS.optional("api_url", Addresses.BASE_URL, "default https://slack.com/api");
    private static final Field<List<String>> CHANNELS = KEYS.optional(
            "allowed_channels", REFERENCE.list(), "names or globs of the other channels that rules may choose");
    private static final Field<String> APP_TOKEN =
            KEYS.optional("app_token", TEXT, "an app-level token for Socket Mode, which gives messages their buttons");

    public static final DestinationKind KIND =
            new DestinationKind(KEYS, "1/s", List.of(SlackBot.class, SlackWebhook.class)) {
                @Override
                public Settings read(Fields keys, Environment environment) {
                    if (keys.oneOf(WEBHOOK_URL, TOKEN).equals(TOKEN)) {
                        String channel = keys.need(CHANNEL);
                        return new SlackBot(
                                environment.secret(keys.need(TOKEN)),
                                channel,
                                keys.or(API_URL, "https://slack.com/api"),
                                environment.secretIfAny(keys.get(APP_TOKEN)));
                    }
                    Stream.of(CHANNEL, CHANNELS, API_URL)
                            .filter(keys::has)
                            .forEach(field -> keys.error(
                                    field, field + " needs a token, since a webhook has one channel; remove it"));
                    if (keys.has(APP_TOKEN)) {
                        keys.error(APP_TOKEN, "buttons need a bot: set token and channel in place of webhook_url");
                    }
                    return new SlackWebhook(environment.secretUrl(keys.need(WEBHOOK_URL)));
                }

                @Override
                public List<String> allowed(Fields keys) {
                    return keys.has(TOKEN)
                            ? Stream.concat(Stream.of(keys.need(CHANNEL)), keys.or(CHANNELS, List.of()).stream())
                                    .distinct()
                                    .toList()
                            : List.of();
                }

                @Override
                public boolean isConversation() {
                    return true;
                }
            };

    /** The channel is left out, since each incident's receipt holds it. */
    @Override
    public String target() {
        return apiUrl;
    }

    @Override
    public String audience(String name, String route, boolean addressed) {
        return addressed ? route : route + channel;
    }
}
