package dev.belfry.engine.alerting.daemon.rules;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.daemon.sharing.SourceShares;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.querying.evaluate.Families;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the rows of {@code for_each} queries, which add and remove monitors. */
public final class ForEachRefresher {

    private static final Logger LOG = LoggerFactory.getLogger(ForEachRefresher.class);
    private static final int MOST_CAUSES = 3;

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** @param awaited whether a run waits for their rows however long that takes */
    private record ReadTogether(@Nullable String team, boolean awaited) {}

    private final State state;
    private final Sources sources;
    private final SourceShares shares;
    private final Executor aside;
    private final Set<MonitorId> slow = ConcurrentHashMap.newKeySet();
    private final Set<MonitorId> beingRead = ConcurrentHashMap.newKeySet();

    public ForEachRefresher(State state, Sources sources, SourceShares shares, Executor aside) {
        this.state = state;
        this.sources = sources;
        this.shares = shares;
        this.aside = aside;
    }

    /**
     * Waits for the queries on a family's own source. Those on another get a moment, and then go on aside: that source
     * may hang, and the last good rows will do. Where there are teams, that holds for every query.
     *
     * @param changed called when any rows, or what is wrong with them, have changed
     * @return completes when all have been read
     */
    public CompletableFuture<Void> refresh(List<Family> families, Runnable changed) {
        List<Family> queried = families.stream()
                .filter(family -> family.rows() instanceof Family.Fetched && beingRead.add(ActiveRules.idOf(family)))
                .toList();
        List<CompletableFuture<Void>> reads = new ArrayList<>();
        List<CompletableFuture<Void>> waits = new ArrayList<>();
        Lists.grouped(queried, family -> new ReadTogether(family.origin().team(), isAwaited(family)))
                .forEach((together, own) -> {
                    boolean wasSlow = own.stream().map(ActiveRules::idOf).anyMatch(slow::contains);
                    CompletableFuture<Void> read = refreshAside(own, changed);
                    reads.add(read);
                    if (together.awaited()) {
                        waits.add(read);
                    } else if (!wasSlow) {
                        waits.add(read.copy().completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
                    }
                });
        waits.forEach(CompletableFuture::join);
        return CompletableFuture.allOf(reads.toArray(CompletableFuture<?>[]::new));
    }

    private boolean isAwaited(Family family) {
        return !shares.hasTeams()
                && family.rows() instanceof Family.Fetched rows
                && rows.source().equals(family.source());
    }

    private CompletableFuture<Void> refreshAside(List<Family> families, Runnable changed) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        aside.execute(() -> {
            long began = System.nanoTime();
            try {
                refreshNow(families, changed);
            } finally {
                boolean tookLong = System.nanoTime() - began > PATIENCE.toNanos();
                families.stream().map(ActiveRules::idOf).forEach(tookLong ? slow::add : slow::remove);
                families.stream().map(ActiveRules::idOf).forEach(beingRead::remove);
                done.complete(null);
            }
        });
        return done;
    }

    private void refreshNow(List<Family> families, Runnable onChange) {

        Map<Family.RowSource, State.ForEachRows> answers = new HashMap<>();
        Map<MonitorId, State.ForEachRows> changed = new HashMap<>();
        for (Family family : families) {
            if (family.rows() instanceof Family.Fetched queried) {
                State.ForEachRows answer = answers.computeIfAbsent(queried, unused -> read(family, queried));
                State.ForEachRows before = state.rows().committed().get(ActiveRules.idOf(family));
                if (!keepingLastGood(before, answer).equals(before)) {
                    changed.put(ActiveRules.idOf(family), answer);
                }
            }
        }
        if (!changed.isEmpty()) {
            // The last good rows are looked up again, since another node may have stored newer ones.
            state.change(handle -> changed.forEach((id, answer) ->
                    state.rows().put(id, keepingLastGood(state.rows().get(id), answer))));
            onChange.run();
        }
    }

    /** What the operators should hear, by family. A source that is down has an alert of its own. */
    public Map<Key, Fault.Finding> findings(ActiveRules activeRules) {
        Map<String, Set<String>> causes = new TreeMap<>();
        for (Family family : activeRules.rules().families()) {
            State.ForEachRows rows = state.rows().committed().get(ActiveRules.idOf(family));
            if (family.rows() instanceof Family.Fetched queried && rows != null && rows.trouble() != null) {
                boolean told =
                        rows.trouble() == State.ForEachRows.Trouble.SOURCE_DOWN && activeRules.reads(queried.source());
                if (!told) {
                    causes.computeIfAbsent(family.name(), name -> new LinkedHashSet<>())
                            .add(inWords(family, rows));
                }
            }
        }
        activeRules
                .badRows()
                .forEach((id, cause) -> causes.computeIfAbsent(id.name(), name -> new LinkedHashSet<>())
                        .add("the row [" + id.instance() + "] is not monitored: " + cause));
        Map<Key, Fault.Finding> troubles = new LinkedHashMap<>();
        causes.forEach((name, all) -> troubles.put(
                Fault.of(activeRules.teamOf(name), Key.of("monitor", name)),
                new Fault.Finding(
                        "for_each of " + name + ": "
                                + all.stream().limit(MOST_CAUSES).collect(Collectors.joining("; ")),
                        List.copyOf(all))));
        return troubles;
    }

    /** Call it within a change of the state. */
    public void forgetAbsent(ActiveRules activeRules) {
        if (activeRules.brokenFiles().isEmpty()) {
            Set<MonitorId> present = activeRules.rules().families().stream()
                    .map(ActiveRules::idOf)
                    .collect(Collectors.toSet());
            state.rows().all().keySet().stream()
                    .filter(id -> !present.contains(id))
                    .forEach(state.rows()::remove);
        }
    }

    private State.ForEachRows read(Family family, Family.Fetched queried) {
        try {
            return new State.ForEachRows(
                    shares.run(
                            family.origin().team(),
                            family.name(),
                            List.of(queried.source()),
                            slow.contains(ActiveRules.idOf(family)),
                            () -> Families.rows(family, sources)),
                    null);
        } catch (SourceException e) {
            LOG.warn("the for_each query of {} failed on {}: {}", family.name(), queried.source(), e.getMessage());
            boolean down = e.kind() == SourceException.Kind.UNREACHABLE;
            return new State.ForEachRows(
                    null, down ? State.ForEachRows.Trouble.SOURCE_DOWN : State.ForEachRows.Trouble.FAILED);
        }
    }

    private static State.ForEachRows keepingLastGood(State.@Nullable ForEachRows before, State.ForEachRows answer) {
        var lastGood = before == null ? null : before.lastGood();
        if (answer.lastGood() == null) {
            return new State.ForEachRows(lastGood, answer.trouble());
        }
        boolean suddenlyEmpty = answer.lastGood().isEmpty() && lastGood != null && !lastGood.isEmpty();
        return suddenlyEmpty ? new State.ForEachRows(lastGood, State.ForEachRows.Trouble.SUDDENLY_EMPTY) : answer;
    }

    private static String inWords(Family family, State.ForEachRows rows) {
        boolean tables = family.rows() instanceof Family.Tables;
        String cause = tables
                ? "its `tables` cannot be listed or match nothing, as the log tells"
                : rows.trouble() == State.ForEachRows.Trouble.SUDDENLY_EMPTY
                        ? "its query suddenly gives no rows"
                        : "its query fails, as the log tells";
        return rows.lastGood() == null
                ? cause + ", so nothing is monitored"
                : cause + ", so the last good " + (tables ? "ones" : "rows") + " stay";
    }
}
