package dev.belfry.rules.config;

import dev.belfry.rules.destinations.DestinationKind;
import dev.belfry.rules.destinations.Email;
import dev.belfry.rules.destinations.Log;
import dev.belfry.rules.destinations.MsTeams;
import dev.belfry.rules.destinations.PagerDuty;
import dev.belfry.rules.destinations.Settings;
import dev.belfry.rules.destinations.SlackBot;
import dev.belfry.rules.destinations.Sns;
import dev.belfry.rules.destinations.Webhook;
import dev.belfry.rules.environment.Deferred;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of {@code destinations}.
 *
 * @param rateLimit the type's documented limit unless set; null for {@code none}
 * @param allowed the channels (globs) or mail domains that authors may choose
 */
public record DestinationConfig(
        String name, Type type, @Nullable RateLimit rateLimit, List<String> allowed, Deferred<Settings> settings) {

    /** Every type of destination, from the one that disturbs people least to the one that wakes them. */
    public enum Type {
        LOG(Log.KIND),
        SLACK(SlackBot.KIND),
        MSTEAMS(MsTeams.KIND),
        EMAIL(Email.KIND),
        WEBHOOK(Webhook.KIND),
        SNS(Sns.KIND),
        PAGERDUTY(PagerDuty.KIND);

        @SuppressWarnings("ImmutableEnumChecker") // A kind's keys are all declared before it is made.
        private final DestinationKind kind;

        Type(DestinationKind kind) {
            this.kind = kind;
        }

        public DestinationKind kind() {
            return kind;
        }

        public boolean isConversation() {
            return kind.isConversation();
        }
    }

    public record RateLimit(int count, Duration per) {}

    /** Whether it is known to reach nobody unless a rule names an address. */
    public boolean needsAddress() {
        Settings known = settings.value();
        return known != null && known.needsAddress();
    }
}
