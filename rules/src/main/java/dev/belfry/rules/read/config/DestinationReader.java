package dev.belfry.rules.read.config;

import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.config.DestinationConfig.RateLimit;
import dev.belfry.rules.destinations.DestinationKind;
import dev.belfry.rules.destinations.Settings;
import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.time.Durations;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Type;
import dev.belfry.rules.yaml.Variants;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one of {@code destinations}. */
final class DestinationReader {
    private static final Pattern RATE = Pattern.compile("([1-9]\\d{0,8}) *+/ *+(\\d*+)(.+)");

    private static final Shape COMMON = new Shape();
    private static final Field<Optional<RateLimit>> RATE_LIMIT = COMMON.optional(
            "rate_limit",
            TEXT.map(DestinationReader::rate).orWord("none"),
            "such as 120/m, or none; default 120/m for PagerDuty, 1/s for Slack, 25/5m for Teams, else none");

    private static final Variants TYPES = new Variants();

    static {
        for (DestinationConfig.Type type : DestinationConfig.Type.values()) {
            TYPES.add(type.name().toLowerCase(Locale.ROOT), COMMON, type.kind().keys());
        }
    }

    static final Type<Variants.Variant> TYPE = TYPES.type();

    private DestinationReader() {}

    static DestinationConfig read(String name, Node node, Environment environment) {
        List<Problem> unset = new ArrayList<>();
        ReadContext context = environment.context(unset);
        Variants.Variant variant = ReadContext.need(TYPE.read(node, context));
        Fields keys = variant.fields();
        DestinationConfig.Type type =
                DestinationConfig.Type.valueOf(variant.type().toUpperCase(Locale.ROOT));
        DestinationKind kind = type.kind();
        Settings settings = context.attempt(node.at(), () -> kind.read(keys, environment));
        // An unset variable may hide what is allowed, but then nothing can be sent either.
        List<String> allowed =
                Objects.requireNonNullElse(context.attempt(node.at(), () -> kind.allowed(keys)), List.of("*"));
        Optional<RateLimit> usual =
                kind.usualRate().equals("none") ? Optional.empty() : Optional.of(rate(kind.usualRate()));
        return new DestinationConfig(
                name,
                type,
                keys.validOr(RATE_LIMIT, usual).orElse(null),
                allowed,
                new Deferred<>(settings, List.copyOf(unset)));
    }

    private static RateLimit rate(String text) {
        Matcher rate = RATE.matcher(text);
        Duration per = rate.matches()
                ? Durations.parse((rate.group(2).isEmpty() ? "1" : rate.group(2)) + rate.group(3))
                : Duration.ZERO;
        if (per.isZero()) {
            throw new IllegalArgumentException("\"" + text + "\" is not a rate; write it as 120/m, 1/s or none");
        }
        return new RateLimit(Integer.parseInt(rate.group(1)), per);
    }
}
