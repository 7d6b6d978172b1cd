package dev.belfry.engine.alerting.daemon.sharing;

import dev.belfry.rules.config.Config;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The queries of a rule outside an evaluation: a report, a {@code for_each} or a rule table. They count as its team's. */
public final class SideQueries {
    private final boolean hasTeams;
    private final ConnectionShares shares;
    private final Budgets budgets;

    public SideQueries(Config config, ConnectionShares shares, Budgets budgets) {
        this.hasTeams = !config.teams().isEmpty();
        this.shares = shares;
        this.budgets = budgets;
    }

    public boolean hasTeams() {
        return hasTeams;
    }

    /**
     * Runs the work within the team's share of each source's connections, and charges its time to the team.
     *
     * @param team null for the operator
     * @param slow whether it is known or likely to take long
     */
    public <T> T run(@Nullable String team, String rule, Collection<String> sources, boolean slow, Supplier<T> work) {
        if (!hasTeams) {
            return work.get();
        }
        Set<String> owner = Set.of(Objects.requireNonNullElse(team, MonitorTimes.OPERATOR));
        Supplier<T> all = () -> budgets.charging(team, rule, work);
        // In the order of the names, so that no two reports wait for each other.
        for (String source : new TreeSet<>(sources)) {
            Supplier<T> inner = all;
            all = () -> shares.within(source, owner, slow, inner);
        }
        return all.get();
    }
}
