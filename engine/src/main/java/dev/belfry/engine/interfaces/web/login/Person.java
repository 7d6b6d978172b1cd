package dev.belfry.engine.interfaces.web.login;

import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.Team;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Someone as the identity provider last described them.
 *
 * @param subject the provider's id for them
 * @param email only if the provider has verified it
 * @param refreshToken with which to ask the provider again; null if it gave none
 */
public record Person(
        String issuer,
        String subject,
        String name,
        @Nullable String email,
        List<String> groups,
        @Nullable String refreshToken) {

    /** Worked out at each request, so that a change of the configuration counts at once. */
    Caller asCaller(Config config) {
        if (isAmong(config.web().get().admins())) {
            return new Caller(Caller.Role.ADMIN, "sign-in", name, Set.of());
        }
        Set<String> teams = config.teams().values().stream()
                .filter(team -> isAmong(team.members()))
                .map(Team::name)
                .collect(Collectors.toSet());
        return new Caller(Caller.Role.MEMBER, "sign-in", name, teams);
    }

    private boolean isAmong(List<String> members) {
        return members.stream().anyMatch(member -> groups.contains(member) || member.equalsIgnoreCase(email));
    }

    @Override
    public String toString() {
        return name;
    }
}
