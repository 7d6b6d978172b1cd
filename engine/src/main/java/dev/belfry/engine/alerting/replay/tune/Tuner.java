package dev.belfry.engine.alerting.replay.tune;

import dev.belfry.engine.alerting.replay.Backtest;
import dev.belfry.engine.alerting.replay.Outcome;
import dev.belfry.engine.alerting.replay.Replay;
import dev.belfry.engine.alerting.replay.Tally;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Origin;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one backtest and records it. Many changes are then ranked by a quick count of the breaches that they leave, and
 * the best are played through the alert machine, which gives the figures that are shown.
 */
public final class Tuner {
    private static final int MOST_REPLAYS = 4;

    private record Ranked(Change change, long pages) {}

    private final Config config;
    private final List<Monitor> monitors;
    private final List<Monitor> parents;
    private final Monitor first;
    private final Instant from;
    private final Instant to;
    private final Recording recording = new Recording();

    /**
     * @param monitors all of one name
     * @param parents as for a backtest
     */
    public Tuner(Config config, List<Monitor> monitors, List<Monitor> parents, Instant from, Instant to) {
        this.config = config;
        this.monitors = monitors;
        this.parents = parents;
        this.first = monitors.get(0);
        this.from = from;
        this.to = to;
    }

    /** The usual span is 30 days, or back to the oldest incident marked real in the last 90. */
    public static Instant usualStart(List<Firing> marked, Instant to) {
        return marked.stream()
                .filter(firing -> firing.mark() == Firing.Mark.REAL)
                .map(firing -> firing.firedAt().minus(Duration.ofDays(1)))
                .filter(start -> start.isAfter(to.minus(Duration.ofDays(91))))
                .reduce(to.minus(Duration.ofDays(30)), BinaryOperator.minBy(Instant::compareTo));
    }

    /**
     * @param marked the monitor's firings that have a mark
     * @throws IllegalArgumentException if the monitor cannot be backtested over the span
     */
    public Tuning run(Backtest backtest, List<Firing> marked, Consumer<Instant> progress) {
        if (!first.what().hasPast()) {
            throw new IllegalArgumentException(
                    first.name() + " reads no window of time, so there is no past to tune it on");
        }
        List<Setting> sensitivities = isUniform(Monitor::what) ? Candidates.sensitivities(first.what()) : List.of();
        List<Monitor> alongside = new ArrayList<>(parents);
        sensitivities.forEach(setting ->
                monitors.stream().map(Objects.requireNonNull(setting.variant())).forEach(alongside::add));
        Outcome before = backtest.run(monitors, alongside, from, to, progress, recording::add);
        before.errors().stream().filter(Outcome.Trouble::abandoned).findFirst().ifPresent(trouble -> {
            throw new IllegalArgumentException(trouble.monitor() + " cannot be evaluated: " + trouble.cause());
        });
        var marks = new Marks(marked, before, first.schedule());
        List<String> notes = new ArrayList<>(marks.notes());
        if (!before.errors().isEmpty()) {
            notes.add("Some evaluations failed, so pages may be missing; `belfry backtest` has the cause.");
        }
        if (!isUniform(Monitor::what)) {
            notes.add("Its limits come from its for_each rows, so only `for` was tried.");
        }
        List<Change> changes = ranked(sensitivities, marks);
        for (int replays = 0; replays < MOST_REPLAYS && !changes.isEmpty(); replays++) {
            Change change = changes.remove(0);
            Outcome after = replay(change);
            if (after.pages() < before.pages() && marks.areKeptIn(after.incidents())) {
                return tuning(before, after, change, marks, notes);
            }
            // The quick count ignores mutes and shared incidents, so it is just as wrong about other changes with this
            // `for`.
            changes.removeIf(
                    other -> Objects.equals(other.pendingFor(), change.pendingFor()) && other.pendingFor() != null);
        }
        return tuning(before, null, new Change(Setting.UNCHANGED, null), marks, notes);
    }

    /** Those that seem to shed pages and keep what must be kept. Among equals, the least delay is first, and then the smallest change. */
    private List<Change> ranked(List<Setting> sensitivities, Marks marks) {
        List<Breach> unchanged = Breach.under(Setting.UNCHANGED, monitors, recording, to);
        long now = pages(firing(unchanged, first.lifecycle().pendingFor()));
        List<Setting> settings = new ArrayList<>(List.of(Setting.UNCHANGED));
        settings.addAll(sensitivities);
        settings.addAll(isUniform(Monitor::what) ? Candidates.limits(first, unchanged) : List.of());
        List<@Nullable Duration> waits = new ArrayList<>(Candidates.waits(first, from));
        waits.add(0, null);
        List<Ranked> ranked = new ArrayList<>();
        for (Setting setting : settings) {
            List<Breach> breaches = Breach.under(setting, monitors, recording, to);
            for (Duration wait : waits) {
                List<Breach> firing = firing(
                        breaches,
                        Objects.requireNonNullElse(wait, first.lifecycle().pendingFor()));
                long pages = pages(firing);
                if (pages < now
                        && marks.areKeptIn(firing.stream().map(this::asIncident).toList())) {
                    ranked.add(new Ranked(new Change(setting, wait), pages));
                }
            }
        }
        return ranked.stream()
                .sorted(Comparator.comparingLong(Ranked::pages)
                        .thenComparing(
                                one -> Objects.requireNonNullElse(one.change().pendingFor(), Duration.ZERO))
                        .thenComparingInt(one -> one.change().keys().size()))
                .map(Ranked::change)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static List<Breach> firing(List<Breach> breaches, Duration pendingFor) {
        return breaches.stream().filter(breach -> breach.outlasts(pendingFor)).toList();
    }

    /** A breach within {@code keep_firing_for} of the one before it is the same incident. */
    private long pages(List<Breach> firing) {
        Map<List<Object>, Instant> openUntil = new HashMap<>();
        long pages = 0;
        for (Breach breach : firing) {
            Instant until = openUntil.put(
                    List.of(breach.source(), breach.key()),
                    breach.end().plus(first.lifecycle().keepFiringFor()));
            pages += breach.rises() + (until != null && breach.start().isBefore(until) ? 0 : 1);
        }
        return pages;
    }

    private Outcome.Firing asIncident(Breach breach) {
        return new Outcome.Firing(
                first.name(), breach.source(), breach.key(), breach.severity(), breach.start(), breach.end(), "");
    }

    private Outcome replay(Change change) {
        Map<MonitorId, MonitorId> recordedAs = new HashMap<>();
        monitors.forEach(
                monitor -> recordedAs.put(monitor.id(), change.setting().recordedAs(monitor)));
        Replay.Judge judge = (due, at, memory) -> {
            List<Evaluation> evaluations = new ArrayList<>();
            for (Monitor monitor : due) {
                MonitorId own = recordedAs.get(monitor.id());
                evaluations.addAll(
                        own == null
                                ? recording.play(monitor.id(), at, monitor, Setting.UNCHANGED)
                                : recording.play(own, at, monitor, change.setting()));
            }
            return evaluations;
        };
        List<Monitor> all = Stream.concat(monitors.stream().map(change::forReplay), parents.stream())
                .toList();
        var tally = new Tally(Set.of(first.name()));
        new Replay(config, all, from, judge, (at, effects) -> tally.add(effects)).advanceTo(to);
        return new Outcome(
                from, to, List.of(first.name()), tally.incidents(), tally.messages(), List.of(), List.of(), List.of());
    }

    private Tuning tuning(Outcome before, @Nullable Outcome after, Change change, Marks marks, List<String> notes) {
        Origin origin = first.origin();
        return new Tuning(
                first.name(),
                origin.place(),
                from,
                to,
                marks.count(before),
                after == null ? null : marks.count(after),
                change.keys(),
                after == null ? null : change.applyTo(origin.yaml()),
                marks.keptIn(Objects.requireNonNullElse(after, before).incidents()),
                notes);
    }

    private boolean isUniform(Function<Monitor, Object> part) {
        return monitors.stream().map(part).distinct().count() == 1;
    }
}
