package dev.belfry.rules.destinations;

import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.environment.Addresses;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Shape;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record Webhook(
        Secret url, Map<String, Secret> headers, @Nullable Secret secret) implements Settings {
    private static final Shape KEYS = new Shape();

    private static final Field<String> URL = KEYS.required("url", Addresses.URL, "where the JSON body is posted");
    private static final Field<Map<String, String>> HEADERS = KEYS.optional(
            "headers",
            TEXT.byName().where(Webhook::areHeaders, "a header's name and value must be plain ASCII on one line"),
            "more request headers");
    private static final Field<String> SIGNING_SECRET = KEYS.optional("secret", TEXT, "the key of an HMAC signature");

    public static final DestinationKind KIND = new DestinationKind(KEYS, "none", List.of(Webhook.class)) {
        @Override
        public Settings read(Fields keys, Environment environment) {
            return new Webhook(
                    environment.secretUrl(keys.need(URL)),
                    environment.settings(keys.or(HEADERS, Map.of())),
                    environment.secretIfAny(keys.get(SIGNING_SECRET)));
        }
    };

    private static boolean areHeaders(Map<String, String> headers) {
        return headers.entrySet().stream()
                .allMatch(header ->
                        header.getKey().matches("[\\w.-]+") && header.getValue().matches("[ -~]*"));
    }

    @Override
    public String target() {
        return url.reveal();
    }
}
