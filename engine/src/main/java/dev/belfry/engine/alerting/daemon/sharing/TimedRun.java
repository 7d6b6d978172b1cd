package dev.belfry.engine.alerting.daemon.sharing;

import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** One evaluation of some monitors. It times their statements, and can say which team is holding up the others. */
final class TimedRun {
    /** A statement that is running, or waiting for its team's share of the connections. */
    private static final class Sent {
        final List<Monitor> monitors;
        final Set<String> teams;
        final long since = System.nanoTime();

        Sent(List<Monitor> monitors) {
            this.monitors = monitors;
            this.teams = MonitorTimes.teamsOf(monitors);
        }

        Duration age() {
            return Duration.ofNanos(System.nanoTime() - since);
        }
    }

    final Instant at;
    final MonitorTimes.Pace pace;

    /** Completes when it has ended, or has given other teams' monitors to another run. */
    final CompletableFuture<Void> released = new CompletableFuture<>();

    private final Duration patience;
    private final MonitorTimes times;
    private final SourceShares shares;
    private final Set<Sent> underWay = new HashSet<>();
    private final Map<MonitorId, MonitorTimes.Time> measured = new HashMap<>();
    private final Set<MonitorId> merged = new HashSet<>();
    private final Map<String, Duration> spent = new HashMap<>();
    private List<Monitor> monitors;
    private Set<String> teams;
    private boolean hasSplit;

    TimedRun(MonitorTimes.Group group, Instant at, Duration patience, MonitorTimes times, SourceShares shares) {
        this.monitors = group.monitors();
        this.teams = MonitorTimes.teamsOf(monitors);
        this.pace = group.pace();
        this.at = at;
        this.patience = patience;
        this.times = times;
        this.shares = shares;
    }

    synchronized List<Monitor> monitors() {
        return monitors;
    }

    /** Whether its result for this monitor still counts. */
    synchronized boolean answersFor(Monitor monitor) {
        return teams.contains(MonitorTimes.teamOf(monitor));
    }

    Statement.Runner timing(Statement.Runner runner) {
        return (source, statement, eachRow) -> {
            if (statement.monitors().isEmpty()) {
                return runner.run(source, statement, eachRow);
            }
            Sent sent = begin(statement.monitors());
            try {
                return shares.within(List.of(sent.monitors.get(0).source()), sent.teams, isSlow(), () -> {
                    long began = System.nanoTime();
                    try {
                        return runner.run(source, statement, eachRow);
                    } catch (SourceException e) {
                        throw sent.teams.size() > 1 ? withoutQuotes(e) : e;
                    } finally {
                        count(sent, Duration.ofNanos(System.nanoTime() - began));
                    }
                });
            } finally {
                forget(sent);
            }
        };
    }

    /**
     * Gives up the monitors that have waited too long for another team's statements. If one team is the cause, the run
     * goes on for that team alone. If a merged statement is, the run is abandoned.
     */
    synchronized List<Monitor> giveUpWaiting() {
        if (teams.size() < 2) {
            return List.of();
        }
        Map<String, Duration> loads = new HashMap<>(spent);
        Map<MonitorId, MonitorTimes.Time> soFar = new HashMap<>(measured);
        Set<String> overdue = new HashSet<>();
        boolean abandoned = false;
        for (Sent sent : underWay) {
            Duration age = sent.age();
            Duration wait = age.compareTo(MonitorTimes.SLACK) > 0 ? times.waitFor(sent.monitors, patience) : patience;
            boolean late = age.compareTo(wait) > 0;
            if (sent.teams.size() == 1) {
                loads.merge(sent.teams.iterator().next(), age, Duration::plus);
                add(soFar, sent, age);
                overdue.addAll(late ? sent.teams : Set.of());
            } else if (late && age.compareTo(times.allowanceOf(sent.monitors, wait)) > 0) {
                times.suspect(sent.monitors);
                abandoned = true;
            }
        }
        String slowest = loads.entrySet().stream()
                .filter(load ->
                        overdue.contains(load.getKey()) || load.getValue().compareTo(patience) > 0)
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
        if (!abandoned && (slowest == null || underWay.isEmpty())) {
            return List.of();
        }
        times.learn(soFar, merged);
        hasSplit = true;
        teams = abandoned || slowest == null ? Set.of() : Set.of(slowest);
        Map<Boolean, List<Monitor>> kept = monitors.stream().collect(Collectors.partitioningBy(this::answersFor));
        monitors = kept.getOrDefault(true, List.of());
        return kept.getOrDefault(false, List.of());
    }

    synchronized void end() {
        if (hasSplit) {
            measured.keySet().retainAll(monitors.stream().map(Monitor::id).collect(Collectors.toSet()));
        }
        times.learn(measured, merged);
    }

    /** A database's error may quote any team's SQL or rows. Each monitor gets its own once it is tried alone. */
    private static SourceException withoutQuotes(SourceException failure) {
        return switch (failure.kind()) {
            case STATEMENT ->
                new SourceException(failure.kind(), "a statement that it shares with another team failed");
            case LOCKED -> new SourceException(failure.kind(), "its table is locked");
            default -> failure;
        };
    }

    private synchronized boolean isSlow() {
        return hasSplit || pace == MonitorTimes.Pace.SLOW;
    }

    private synchronized Sent begin(List<Monitor> served) {
        if (teams.isEmpty()) {
            // Only this kind of failure makes the read path stop without trying the monitors one by one.
            throw new SourceException(SourceException.Kind.UNREACHABLE, "the evaluation was abandoned");
        }
        var sent = new Sent(served);
        underWay.add(sent);
        return sent;
    }

    private synchronized void forget(Sent sent) {
        underWay.remove(sent);
    }

    private synchronized void count(Sent sent, Duration took) {
        shares.budgets().charge(sent.monitors, took);
        times.finished(sent.monitors, took);
        add(measured, sent, took);
        if (sent.teams.size() == 1) {
            spent.merge(sent.teams.iterator().next(), took, Duration::plus);
        } else {
            sent.monitors.forEach(monitor -> merged.add(monitor.id()));
        }
        underWay.remove(sent);
    }

    private static void add(Map<MonitorId, MonitorTimes.Time> times, Sent sent, Duration took) {
        var time = new MonitorTimes.Time(took, Duration.ofNanos(took.toNanos() / sent.monitors.size()));
        sent.monitors.forEach(monitor -> times.merge(monitor.id(), time, MonitorTimes.Time::plus));
    }
}
