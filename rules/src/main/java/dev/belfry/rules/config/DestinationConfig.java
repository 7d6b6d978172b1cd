package dev.belfry.rules.config;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of {@code destinations}.
 *
 * @param rateLimit the type's documented limit unless set; null for {@code none}
 * @param allowed the channels (globs) or mail domains that authors may choose
 */
public record DestinationConfig(
        String name, Type type, @Nullable RateLimit rateLimit, List<String> allowed, Deferred<Settings> settings) {

    public enum Type {
        PAGERDUTY,
        SLACK,
        MSTEAMS,
        EMAIL,
        WEBHOOK,
        SNS,
        LOG;

        /** Whether people read it as a conversation, so that keys which fire together share a message. */
        public boolean isConversation() {
            return this == SLACK || this == MSTEAMS || this == EMAIL;
        }
    }

    public record RateLimit(int count, Duration per) {}

    public sealed interface Settings {}

    /**
     * @param url the full enqueue URL, also when it follows from {@code region}
     * @param api null unless acknowledgements are read back
     */
    public record PagerDuty(
            Secret routingKey, String url, @Nullable Api api) implements Settings {
        public record Api(Secret token, String url, Duration poll) {}
    }

    public record SlackWebhook(Secret url) implements Settings {}

    /** @param appToken null unless messages have buttons */
    public record SlackBot(
            Secret token,
            String channel,
            String apiUrl,
            @Nullable Secret appToken) implements Settings {}

    public record MsTeams(Secret url) implements Settings {}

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
    }

    public record Webhook(
            Secret url,
            Map<String, Secret> headers,
            @Nullable Secret secret) implements Settings {}

    /** Without keys, the AWS SDK finds its own credentials. */
    public record Sns(
            String topicArn,
            @Nullable String endpoint,
            @Nullable String accessKeyId,
            @Nullable Secret secretAccessKey) implements Settings {}

    public record Log() implements Settings {}
}
