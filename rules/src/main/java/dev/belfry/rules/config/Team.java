package dev.belfry.rules.config;

import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Who;
import dev.belfry.rules.text.Globs;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group that owns a folder of rules, and what those rules may use.
 *
 * @param members groups or mail addresses, as the identity provider gives them
 * @param sources names or globs, as are {@code destinations} and {@code actions}
 * @param who for monitors that name nobody, and for news about the team's own rules
 * @param budget of statement time a day
 */
public record Team(
        String name,
        List<String> members,
        List<String> sources,
        List<String> destinations,
        List<String> actions,
        @Nullable Who who,
        Duration minEvery,
        @Nullable Duration budget,
        @Nullable Deferred<Secret> token) {

    public boolean mayRead(String source) {
        return Globs.anyMatches(sources, source);
    }

    /** A glob without a colon grants whole destinations. One with a colon grants only the addresses that it matches. */
    private boolean mayTell(Recipient recipient) {
        return destinations.stream()
                .map(Recipient::parse)
                .anyMatch(granted -> Globs.matches(granted.destination(), recipient.destination())
                        && (granted.address() == null
                                || (recipient.address() != null
                                        && Globs.matches(granted.address(), recipient.address()))));
    }

    /** Whether it may tell anyone there. */
    public boolean mayUse(String destination) {
        return destinations.stream()
                .anyMatch(granted -> Globs.matches(Recipient.parse(granted).destination(), destination));
    }

    /** @throws IllegalArgumentException with what the team may use, as do the two below */
    public void requireMayRead(String source) {
        require(mayRead(source), "read " + source, "sources", sources);
    }

    public void requireMayTell(Recipient recipient) {
        require(mayTell(recipient), "send to " + recipient, "destinations", destinations);
    }

    public void requireMayRun(String action) {
        require(Globs.anyMatches(actions, action), "run " + action, "actions", actions);
    }

    private void require(boolean granted, String use, String key, List<String> allowed) {
        if (!granted) {
            throw new IllegalArgumentException("the team " + name + " may not " + use + "; "
                    + (allowed.isEmpty() ? "it has no " + key : "its " + key + " are " + allowed));
        }
    }
}
