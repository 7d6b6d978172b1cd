package dev.belfry.rules.destinations;

import static dev.belfry.rules.yaml.Types.SPAN;
import static dev.belfry.rules.yaml.Types.TEXT;
import static dev.belfry.rules.yaml.Types.keyword;

import dev.belfry.rules.environment.Addresses;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Shape;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * @param url the full enqueue URL, also when it follows from {@code region}
 * @param api null unless acknowledgements are read back
 */
public record PagerDuty(
        Secret routingKey, String url, @Nullable Api api) implements Settings {

    public record Api(Secret token, String url, Duration poll) {}

    private static final Shape KEYS = new Shape();
    private static final Field<String> ROUTING_KEY =
            KEYS.required("routing_key", TEXT, "the integration key of an Events API v2 service");
    private static final Field<String> REGION =
            KEYS.optional("region", keyword(List.of("us", "eu")), "the service region; default us");
    private static final Field<String> ENQUEUE_URL =
            KEYS.optional("url", Addresses.URL, "the full enqueue address, in place of region");
    private static final Field<String> API_TOKEN = KEYS.optional(
            "api_token", TEXT, "a read-only REST API key, with which acknowledgements and resolves are read back");
    private static final Field<String> REST_URL =
            KEYS.optional("api_url", Addresses.BASE_URL, "the REST API's address; default that of region");
    private static final Field<Duration> POLL =
            KEYS.optional("poll", SPAN, "how often the REST API is asked while an incident is open; default 30s");

    public static final DestinationKind KIND = new DestinationKind(KEYS, "120/m", List.of(PagerDuty.class)) {
        @Override
        public Settings read(Fields keys, Environment environment) {
            if (keys.has(REGION)) {
                keys.oneOf(REGION, ENQUEUE_URL);
            }
            boolean european = keys.or(REGION, "us").equals("eu")
                    || keys.or(ENQUEUE_URL, "").contains(".eu.pagerduty.com/");
            String domain = european ? "eu.pagerduty.com" : "pagerduty.com";
            return new PagerDuty(
                    environment.secret(keys.need(ROUTING_KEY)),
                    keys.or(ENQUEUE_URL, "https://events." + domain + "/v2/enqueue"),
                    api(keys, environment, domain));
        }
    };

    private static @Nullable Api api(Fields keys, Environment environment, String domain) {
        if (!keys.has(API_TOKEN)) {
            Stream.of(REST_URL, POLL)
                    .filter(keys::has)
                    .forEach(field -> keys.error(field, field + " needs api_token; add it, or remove " + field));
            return null;
        }
        return new Api(
                environment.secret(keys.need(API_TOKEN)),
                keys.or(REST_URL, "https://api." + domain),
                keys.or(POLL, Duration.ofSeconds(30)));
    }

    /** The routing key is left out, since each incident's receipt holds it. */
    @Override
    public String target() {
        return url;
    }

    @Override
    public String audience(String name, String route, boolean addressed) {
        return route + routingKey.reveal().strip();
    }
}
