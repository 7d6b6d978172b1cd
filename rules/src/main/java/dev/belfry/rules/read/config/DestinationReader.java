package dev.belfry.rules.read.config;

import static dev.belfry.rules.yaml.Types.REFERENCE;
import static dev.belfry.rules.yaml.Types.SPAN;
import static dev.belfry.rules.yaml.Types.TEXT;
import static dev.belfry.rules.yaml.Types.integer;
import static dev.belfry.rules.yaml.Types.keyword;

import dev.belfry.rules.config.Deferred;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.config.DestinationConfig.Email;
import dev.belfry.rules.config.DestinationConfig.RateLimit;
import dev.belfry.rules.model.Durations;
import dev.belfry.rules.model.Problem;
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
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one of {@code destinations}. */
final class DestinationReader {
    private static final Pattern RATE = Pattern.compile("([1-9]\\d{0,8}) *+/ *+(\\d*+)(.+)");

    private static final Shape COMMON = new Shape();
    private static final Field<Optional<RateLimit>> RATE_LIMIT = COMMON.optional(
            "rate_limit",
            TEXT.map(DestinationReader::rate).orWord("none"),
            "such as 120/m, or none; default 120/m for PagerDuty, 1/s for Slack, 25/5m for Teams, else none");

    private static final Variants TYPES = new Variants();

    private static final Shape PAGERDUTY = TYPES.add("pagerduty", COMMON);
    private static final Field<String> ROUTING_KEY =
            PAGERDUTY.required("routing_key", TEXT, "the integration key of an Events API v2 service");
    private static final Field<String> REGION =
            PAGERDUTY.optional("region", keyword(List.of("us", "eu")), "the service region; default us");
    private static final Field<String> ENQUEUE_URL =
            PAGERDUTY.optional("url", Addresses.URL, "the full enqueue address, in place of region");
    private static final Field<String> API_TOKEN = PAGERDUTY.optional(
            "api_token", TEXT, "a read-only REST API key, with which acknowledgements and resolves are read back");
    private static final Field<String> REST_URL =
            PAGERDUTY.optional("api_url", Addresses.BASE_URL, "the REST API's address; default that of region");
    private static final Field<Duration> POLL =
            PAGERDUTY.optional("poll", SPAN, "how often the REST API is asked while an incident is open; default 30s");

    private static final Shape SLACK = TYPES.add("slack", COMMON);
    private static final Field<String> WEBHOOK_URL =
            SLACK.optional("webhook_url", Addresses.URL, "an incoming webhook, in place of token and channel");
    private static final Field<String> TOKEN = SLACK.optional("token", TEXT, "a bot token");
    private static final Field<String> CHANNEL =
            SLACK.optional("channel", REFERENCE, "where the bot posts unless a rule chooses");
    private static final Field<String> API_URL =
            SLACK.optional("api_url", Addresses.BASE_URL, "default https://slack.com/api");
    private static final Field<List<String>> CHANNELS = SLACK.optional(
            "allowed_channels", REFERENCE.list(), "names or globs of the other channels that rules may choose");
    private static final Field<String> APP_TOKEN =
            SLACK.optional("app_token", TEXT, "an app-level token for Socket Mode, which gives messages their buttons");

    private static final Shape MSTEAMS = TYPES.add("msteams", COMMON);
    private static final Field<String> WORKFLOW_URL =
            MSTEAMS.required("webhook_url", Addresses.URL, "the address of a Workflows webhook");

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

    private static final Shape EMAIL = TYPES.add("email", COMMON);
    private static final Field<String> HOST = EMAIL.required("host", TEXT, "the SMTP server");
    private static final Field<Integer> PORT =
            EMAIL.optional("port", integer(1, 65_535), "default 587, or 465 with implicit TLS, or 25 with none");
    private static final Field<Email.Tls> TLS = EMAIL.optional("tls", keyword(Email.Tls.class), "default starttls");
    private static final Field<String> USER = EMAIL.add(SourceReader.USER);
    private static final Field<String> PASSWORD = EMAIL.add(SourceReader.PASSWORD);
    private static final Field<Fields> LOGIN =
            EMAIL.optional("oauth", OAUTH.type(), "logs in by XOAUTH2, in place of password");
    private static final Field<String> FROM = EMAIL.required("from", Addresses.MAILBOX, "the sender's address");
    private static final Field<List<String>> TO =
            EMAIL.optional("to", Addresses.MAILBOX.list(), "who gets mail unless a rule chooses");
    private static final Field<List<String>> DOMAINS =
            EMAIL.optional("allowed_domains", TEXT.list(), "where rules may send; default the domain of from");

    /** Also the keys of an action's {@code http}. */
    static final Shape HTTP = new Shape();

    private static final Field<String> URL = HTTP.required("url", Addresses.URL, "where the JSON body is posted");
    private static final Field<Map<String, String>> HEADERS = HTTP.optional(
            "headers",
            TEXT.byName()
                    .where(DestinationReader::areHeaders, "a header's name and value must be plain ASCII on one line"),
            "more request headers");
    private static final Field<String> SIGNING_SECRET = HTTP.optional("secret", TEXT, "the key of an HMAC signature");

    private static final Shape SNS = TYPES.add("sns", COMMON);
    private static final Field<String> TOPIC = SNS.required(
            "topic_arn",
            TEXT.where(
                    arn -> arn.matches("arn:[\\w-]+:sns:[\\w-]+:\\d+:[\\w.-]+"),
                    "this must read arn:aws:sns:REGION:ACCOUNT:TOPIC"),
            "the topic");
    private static final Field<String> ENDPOINT =
            SNS.optional("endpoint", Addresses.URL, "replaces the address that follows from the topic's region");
    private static final Field<String> KEY_ID =
            SNS.optional("access_key_id", TEXT, "without it, the AWS SDK finds its own credentials");
    private static final Field<String> SECRET_KEY =
            SNS.optional("secret_access_key", TEXT, "the secret of access_key_id");

    static {
        TYPES.add("webhook", COMMON, HTTP);
        TYPES.add("log", COMMON);
    }

    static final Type<Variants.Variant> TYPE = TYPES.type();

    private final Environment environment;

    DestinationReader(Environment environment) {
        this.environment = environment;
    }

    DestinationConfig read(String name, Node node) {
        List<Problem> unset = new ArrayList<>();
        ReadContext context = environment.context(unset);
        Variants.Variant variant = ReadContext.need(TYPE.read(node, context));
        Fields fields = variant.fields();
        DestinationConfig.Type type =
                DestinationConfig.Type.valueOf(variant.type().toUpperCase(Locale.ROOT));
        DestinationConfig.Settings settings = context.attempt(node.at(), () -> switch (type) {
            case PAGERDUTY -> pagerDuty(fields);
            case SLACK -> slack(fields);
            case MSTEAMS -> new DestinationConfig.MsTeams(environment.secretUrl(fields.need(WORKFLOW_URL)));
            case EMAIL -> email(fields);
            case WEBHOOK -> webhook(fields);
            case SNS -> sns(fields);
            case LOG -> new DestinationConfig.Log();
        });
        // An unset variable may hide what is allowed, but then nothing can be sent either.
        List<String> allowed =
                Objects.requireNonNullElse(context.attempt(node.at(), () -> allowed(type, fields)), List.of("*"));
        return new DestinationConfig(
                name,
                type,
                fields.validOr(RATE_LIMIT, usualRate(type)).orElse(null),
                allowed,
                new Deferred<>(settings, List.copyOf(unset)));
    }

    DestinationConfig.Webhook webhook(Fields fields) {
        return new DestinationConfig.Webhook(
                environment.secretUrl(fields.need(URL)),
                environment.settings(fields.or(HEADERS, Map.of())),
                environment.secretIfAny(fields.get(SIGNING_SECRET)));
    }

    private DestinationConfig.Settings pagerDuty(Fields fields) {
        if (fields.has(REGION)) {
            fields.oneOf(REGION, ENQUEUE_URL);
        }
        boolean european = fields.or(REGION, "us").equals("eu")
                || fields.or(ENQUEUE_URL, "").contains(".eu.pagerduty.com/");
        String domain = european ? "eu.pagerduty.com" : "pagerduty.com";
        return new DestinationConfig.PagerDuty(
                environment.secret(fields.need(ROUTING_KEY)),
                fields.or(ENQUEUE_URL, "https://events." + domain + "/v2/enqueue"),
                pagerDutyApi(fields, domain));
    }

    private DestinationConfig.PagerDuty.@Nullable Api pagerDutyApi(Fields fields, String domain) {
        if (!fields.has(API_TOKEN)) {
            Stream.of(REST_URL, POLL)
                    .filter(fields::has)
                    .forEach(field -> fields.error(field, field + " needs api_token; add it, or remove " + field));
            return null;
        }
        return new DestinationConfig.PagerDuty.Api(
                environment.secret(fields.need(API_TOKEN)),
                fields.or(REST_URL, "https://api." + domain),
                fields.or(POLL, Duration.ofSeconds(30)));
    }

    private DestinationConfig.Settings slack(Fields fields) {
        if (fields.oneOf(WEBHOOK_URL, TOKEN).equals(TOKEN)) {
            String channel = fields.need(CHANNEL);
            return new DestinationConfig.SlackBot(
                    environment.secret(fields.need(TOKEN)),
                    channel,
                    fields.or(API_URL, "https://slack.com/api"),
                    environment.secretIfAny(fields.get(APP_TOKEN)));
        }
        Stream.of(CHANNEL, CHANNELS, API_URL)
                .filter(fields::has)
                .forEach(field ->
                        fields.error(field, field + " needs a token, since a webhook has one channel; remove it"));
        if (fields.has(APP_TOKEN)) {
            fields.error(APP_TOKEN, "buttons need a bot: set token and channel in place of webhook_url");
        }
        return new DestinationConfig.SlackWebhook(environment.secretUrl(fields.need(WEBHOOK_URL)));
    }

    private DestinationConfig.Settings email(Fields fields) {
        if (fields.has(LOGIN)) {
            fields.oneOf(PASSWORD, LOGIN);
        } else {
            fields.bothOrNeither(USER, PASSWORD);
        }
        Email.Tls tls = fields.or(TLS, Email.Tls.STARTTLS);
        int usualPort = switch (tls) {
            case STARTTLS -> 587;
            case IMPLICIT -> 465;
            case NONE -> 25;
        };
        return new Email(
                fields.need(HOST),
                fields.or(PORT, usualPort),
                tls,
                fields.has(LOGIN) ? fields.or(USER, Addresses.withoutName(fields.need(FROM))) : fields.get(USER),
                environment.secretIfAny(fields.get(PASSWORD)),
                fields.has(LOGIN) ? oauth(fields.need(LOGIN)) : null,
                fields.need(FROM),
                fields.or(TO, List.of()));
    }

    private Email.OAuth oauth(Fields fields) {
        return new Email.OAuth(
                fields.need(TOKEN_URL),
                fields.need(CLIENT_ID),
                environment.secret(fields.need(CLIENT_SECRET)),
                fields.get(SCOPE),
                environment.secretIfAny(fields.get(REFRESH_TOKEN)));
    }

    private DestinationConfig.Settings sns(Fields fields) {
        fields.bothOrNeither(KEY_ID, SECRET_KEY);
        return new DestinationConfig.Sns(
                fields.need(TOPIC),
                fields.get(ENDPOINT),
                fields.get(KEY_ID),
                environment.secretIfAny(fields.get(SECRET_KEY)));
    }

    private static List<String> allowed(DestinationConfig.Type type, Fields fields) {
        if (type == DestinationConfig.Type.SLACK && fields.has(TOKEN)) {
            return Stream.concat(Stream.of(fields.need(CHANNEL)), fields.or(CHANNELS, List.of()).stream())
                    .distinct()
                    .toList();
        }
        if (type != DestinationConfig.Type.EMAIL) {
            return List.of();
        }
        return fields.has(DOMAINS)
                ? fields.need(DOMAINS).stream()
                        .map(domain -> domain.toLowerCase(Locale.ROOT))
                        .toList()
                : Addresses.domainOf(Addresses.withoutName(fields.need(FROM))).stream()
                        .toList();
    }

    private static Optional<RateLimit> usualRate(DestinationConfig.Type type) {
        return switch (type) {
            case PAGERDUTY -> Optional.of(rate("120/m"));
            case SLACK -> Optional.of(rate("1/s"));
            case MSTEAMS -> Optional.of(rate("25/5m"));
            default -> Optional.empty();
        };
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

    private static boolean areHeaders(Map<String, String> headers) {
        return headers.entrySet().stream()
                .allMatch(header ->
                        header.getKey().matches("[\\w.-]+") && header.getValue().matches("[ -~]*"));
    }
}
