package dev.belfry.rules.destinations;

import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.environment.Addresses;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Without keys, the AWS SDK finds its own credentials. */
public record Sns(
        String topicArn,
        @Nullable String endpoint,
        @Nullable String accessKeyId,
        @Nullable Secret secretAccessKey) implements Settings {
    private static final Shape KEYS = new Shape();
    private static final Field<String> TOPIC = KEYS.required(
            "topic_arn",
            TEXT.where(
                    arn -> arn.matches("arn:[\\w-]+:sns:[\\w-]+:\\d+:[\\w.-]+"),
                    "this must read arn:aws:sns:REGION:ACCOUNT:TOPIC"),
            "the topic");
    private static final Field<String> ENDPOINT =
            KEYS.optional("endpoint", Addresses.URL, "replaces the address that follows from the topic's region");
    private static final Field<String> KEY_ID =
            KEYS.optional("access_key_id", TEXT, "without it, the AWS SDK finds its own credentials");
    private static final Field<String> SECRET_KEY =
            KEYS.optional("secret_access_key", TEXT, "the secret of access_key_id");

    public static final DestinationKind KIND = new DestinationKind(KEYS, "none", List.of(Sns.class)) {
        @Override
        public Settings read(Fields keys, Environment environment) {
            keys.bothOrNeither(KEY_ID, SECRET_KEY);
            return new Sns(
                    keys.need(TOPIC),
                    keys.get(ENDPOINT),
                    keys.get(KEY_ID),
                    environment.secretIfAny(keys.get(SECRET_KEY)));
        }
    };

    @Override
    public String target() {
        return topicArn;
    }
}
