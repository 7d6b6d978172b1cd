package dev.belfry.engine.alerting.delivery;

import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.chart.Charts;
import dev.belfry.notifiers.email.EmailNotifier;
import dev.belfry.notifiers.email.EmailSettings;
import dev.belfry.notifiers.log.LogNotifier;
import dev.belfry.notifiers.msteams.TeamsNotifier;
import dev.belfry.notifiers.pagerduty.PagerDutyNotifier;
import dev.belfry.notifiers.slack.SlackBotNotifier;
import dev.belfry.notifiers.slack.SlackWebhookNotifier;
import dev.belfry.notifiers.sns.SnsNotifier;
import dev.belfry.notifiers.text.Ids;
import dev.belfry.notifiers.webhook.WebhookNotifier;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.destinations.Email;
import dev.belfry.rules.destinations.Log;
import dev.belfry.rules.destinations.MsTeams;
import dev.belfry.rules.destinations.PagerDuty;
import dev.belfry.rules.destinations.Settings;
import dev.belfry.rules.destinations.SlackBot;
import dev.belfry.rules.destinations.SlackWebhook;
import dev.belfry.rules.destinations.Sns;
import dev.belfry.rules.destinations.Webhook;
import dev.belfry.rules.environment.Secret;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Connects the kinds of destination to their notifiers. */
public final class Destinations {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final Duration MAIL_TIMEOUT = Duration.ofSeconds(30);

    private Destinations() {}

    /** For a sender that has no charts, and does not ask PagerDuty what was resolved. */
    public static Notifier open(DestinationConfig destination) {
        return open(destination, Charts.NONE, key -> false);
    }

    /**
     * Does no I/O. The caller closes the notifier.
     *
     * @param isResolved whether a dedup key has been resolved in PagerDuty
     */
    public static Notifier open(DestinationConfig destination, Charts charts, Predicate<String> isResolved) {
        Settings settings = destination.settings().get();
        if (settings instanceof PagerDuty pager) {
            return new PagerDutyNotifier(pager.routingKey().reveal(), pager.url(), isResolved, TIMEOUT);
        } else if (settings instanceof SlackWebhook slack) {
            return new SlackWebhookNotifier(slack.url().reveal(), TIMEOUT);
        } else if (settings instanceof SlackBot slack) {
            return new SlackBotNotifier(
                    slack.token().reveal(), slack.channel(), slack.apiUrl(), slack.appToken() != null, charts, TIMEOUT);
        } else if (settings instanceof MsTeams teams) {
            return new TeamsNotifier(teams.url().reveal(), TIMEOUT);
        } else if (settings instanceof Email mail) {
            return email(mail, charts);
        } else if (settings instanceof Webhook webhook) {
            return webhook(webhook);
        } else if (settings instanceof Sns sns) {
            return sns(sns);
        } else if (settings instanceof Log) {
            return new LogNotifier(destination.name());
        }
        throw new IllegalStateException("no notifier is listed for " + destination.type());
    }

    private static Notifier email(Email mail, Charts charts) {
        EmailSettings.Tls tls = EmailSettings.Tls.valueOf(mail.tls().name());
        return new EmailNotifier(
                new EmailSettings(
                        mail.host(),
                        mail.port(),
                        tls,
                        mail.user(),
                        reveal(mail.password()),
                        oauth(mail.oauth()),
                        mail.from(),
                        mail.to()),
                charts,
                InstantSource.system(),
                MAIL_TIMEOUT);
    }

    private static EmailSettings.@Nullable OAuth oauth(Email.@Nullable OAuth oauth) {
        return oauth == null
                ? null
                : new EmailSettings.OAuth(
                        oauth.tokenUrl(),
                        oauth.clientId(),
                        oauth.clientSecret().reveal(),
                        oauth.scope(),
                        reveal(oauth.refreshToken()));
    }

    private static Notifier webhook(Webhook webhook) {
        Map<String, String> headers = new LinkedHashMap<>();
        webhook.headers().forEach((name, value) -> headers.put(name, value.reveal()));
        return new WebhookNotifier(
                webhook.url().reveal(), headers, reveal(webhook.secret()), InstantSource.system(), TIMEOUT);
    }

    private static Notifier sns(Sns sns) {
        return new SnsNotifier(
                new SnsNotifier.Settings(
                        sns.topicArn(), sns.endpoint(), sns.accessKeyId(), reveal(sns.secretAccessKey())),
                TIMEOUT);
    }

    private static @Nullable String reveal(@Nullable Secret secret) {
        return secret == null ? null : secret.reveal();
    }

    /** Names the destination as it is set up now. It changes with who is reached, and not with a new password. */
    static String route(DestinationConfig destination) {
        String audience =
                destination.type() + " " + destination.settings().get().target();
        return destination.name() + ":" + Ids.of(audience);
    }
}
