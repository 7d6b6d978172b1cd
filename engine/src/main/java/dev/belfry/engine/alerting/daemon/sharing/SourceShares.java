package dev.belfry.engine.alerting.daemon.sharing;

import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.Config;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps one team's statements, and all slow ones together, from taking every connection of a source. */
public final class SourceShares {
    private record Share(String source, String name) {}

    private final boolean hasTeams;
    private final Sources sources;
    private final Budgets budgets;
    private final Map<Share, Semaphore> shares = new ConcurrentHashMap<>();

    public SourceShares(Config config, Sources sources, Budgets budgets) {
        this.hasTeams = !config.teams().isEmpty();
        this.sources = sources;
        this.budgets = budgets;
    }

    public boolean hasTeams() {
        return hasTeams;
    }

    Budgets budgets() {
        return budgets;
    }

    /**
     * Runs the queries of a report, a {@code for_each} or a rule table within their team's share of each source, and
     * charges their time to the team.
     *
     * @param team null for the operator
     * @param slow whether it is known or likely to take long
     */
    public <T> T run(@Nullable String team, String rule, Collection<String> used, boolean slow, Supplier<T> work) {
        Set<String> owner = Set.of(Objects.requireNonNullElse(team, MonitorTimes.OPERATOR));
        return hasTeams ? within(used, owner, slow, () -> budgets.charging(team, rule, work)) : work.get();
    }

    /** Waits until the statement of these teams may run, and runs it. */
    <T> T within(Collection<String> used, Set<String> teams, boolean slow, Supplier<T> statement) {
        String team = hasTeams && teams.size() == 1 ? teams.iterator().next() : null;
        // They are always taken in this order, so that no two statements wait for each other.
        List<Semaphore> needed = new ArrayList<>();
        for (String source : new TreeSet<>(used)) {
            int half = Math.max(1, sources.get(source).connections() / 2);
            if (slow && team != null) {
                needed.add(share(source, "slow of " + team, Math.max(1, half / 2)));
            }
            if (slow) {
                needed.add(share(source, "slow", half));
            }
            if (team != null) {
                needed.add(share(source, "all of " + team, half));
            }
        }
        needed.forEach(Semaphore::acquireUninterruptibly);
        try {
            return statement.get();
        } finally {
            needed.forEach(Semaphore::release);
        }
    }

    private Semaphore share(String source, String name, int size) {
        return shares.computeIfAbsent(new Share(source, name), unused -> new Semaphore(size, true));
    }
}
