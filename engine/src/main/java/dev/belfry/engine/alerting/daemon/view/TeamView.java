package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.sharing.Budgets;
import dev.belfry.engine.alerting.daemon.sharing.TeamUsage;
import dev.belfry.rules.config.Team;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A team's statement time, in seconds.
 *
 * @param budget null if it has none
 * @param costliest today's, the costliest first
 */
public record TeamView(
        String name, int monitors, @Nullable Long budget, double today, double yesterday, List<Cost> costliest) {
    private static final int MOST_NAMES = 5;

    /** @param name of a monitor, report or rule table */
    public record Cost(String name, double seconds) {}

    static TeamView of(Team team, MonitorIndex monitors, Budgets budgets) {
        TeamUsage usage = budgets.usageOf(team.name());
        LocalDate today = budgets.today();
        return new TeamView(
                team.name(),
                monitors.ofTeams(Set.of(team.name())).all().size(),
                team.budget() == null ? null : team.budget().toSeconds(),
                seconds(usage.on(today)),
                seconds(usage.on(today.minusDays(1))),
                usage.costliestOn(today, MOST_NAMES).stream()
                        .map(rule -> new Cost(rule.getKey(), seconds(rule.getValue())))
                        .toList());
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1e3;
    }
}
