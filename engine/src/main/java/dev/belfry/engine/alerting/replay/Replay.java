package dev.belfry.engine.alerting.replay;

import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.alert.step.Surroundings;
import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.querying.explain.BreachingKey;
import dev.belfry.engine.querying.explain.Explainer;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.time.Schedule;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Steps the alert machine through every instant at which the daemon would act. Nothing is stored or sent. */
public final class Replay {
    /** Gives the evaluations of an instant. */
    public interface Judge {
        List<Evaluation> evaluate(List<Monitor> due, Instant at, Function<MonitorId, Memory> memory);

        default List<Explainer.Explanation> explain(List<BreachingKey> opening) {
            return List.of();
        }
    }

    private final Config config;
    private final MonitorIndex monitorIndex;
    private final Judge judge;
    private final BiConsumer<Instant, Effects> observer;
    private final AlertState alertState = new AlertState();
    private final Map<Schedule, List<Monitor>> bySchedule = new LinkedHashMap<>();
    private final NavigableMap<Instant, List<Schedule>> agenda = new TreeMap<>();
    private final Map<MonitorId, Instant> rechecked = new HashMap<>();
    private Instant now;

    public Replay(
            Config config, List<Monitor> monitors, Instant from, Judge judge, BiConsumer<Instant, Effects> observer) {
        this(config, new MonitorIndex(monitors), from, judge, observer);
    }

    public Replay(
            Config config, MonitorIndex monitors, Instant from, Judge judge, BiConsumer<Instant, Effects> observer) {
        this.config = config;
        this.monitorIndex = monitors;
        this.judge = judge;
        this.observer = observer;
        this.now = from.minusNanos(1);
        monitors.all()
                .forEach(monitor -> bySchedule
                        .computeIfAbsent(monitor.schedule(), unused -> new ArrayList<>())
                        .add(monitor));
        bySchedule.keySet().forEach(this::putOnAgenda);
    }

    /** @throws IllegalArgumentException if the span is backwards, or has more scheduled instants than this */
    public static void requireWithin(long most, Stream<Schedule> schedules, Instant from, Instant to) {
        if (to.isBefore(from)) {
            throw new IllegalArgumentException("the end, " + to + ", is before the start, " + from);
        }
        Duration span = Duration.between(from, to);
        if (schedules.anyMatch(
                schedule -> schedule instanceof Schedule.Every every && span.dividedBy(every.interval()) > most)) {
            throw new IllegalArgumentException("a monitor would run more than "
                    + Numbers.format(BigDecimal.valueOf(most)) + " times, which is the limit; shorten the span");
        }
    }

    public AlertState alertState() {
        return alertState;
    }

    /** Runs all that is due up to an instant, that one included. */
    public void advanceTo(Instant last) {
        for (Instant next = next(); !next.isAfter(last); next = next()) {
            now = next;
            List<Schedule> schedules = Objects.requireNonNullElse(agenda.remove(now), List.of());
            schedules.forEach(this::putOnAgenda);
            List<Evaluation> evaluations = evaluate(schedules.stream()
                    .map(bySchedule::get)
                    .flatMap(List::stream)
                    .toList());
            act(machine -> {
                record(machine, evaluations);
                alertState.due(now).forEach(machine::review);
            });
        }
        now = last;
    }

    /** One step at the present instant, and those that follow from it. An action is taken to run without failing. */
    public void act(Consumer<AlertMachine> work) {
        Effects effects = step(work);
        if (!effects.attempts().isEmpty()) {
            step(machine -> effects.attempts().forEach(attempt -> machine.attemptEnded(attempt, null)));
        }
        List<Monitor> wanted = effects.rechecks().stream()
                .filter(this::isFirstRecheckNow)
                .flatMap(id -> Stream.ofNullable(monitorIndex.get(id)))
                .toList();
        List<Evaluation> evaluations = evaluate(wanted);
        if (!evaluations.isEmpty()) {
            act(machine -> record(machine, evaluations));
        }
    }

    /** Evaluates monitors at the present instant, without telling the alert machine. */
    public List<Evaluation> evaluate(List<Monitor> due) {
        return due.isEmpty() ? List.of() : judge.evaluate(due, now, alertState.memories(due));
    }

    private void record(AlertMachine machine, List<Evaluation> evaluations) {
        machine.record(evaluations);
        judge.explain(alertState.opening(BreachingKey.among(evaluations))).forEach(machine::explain);
    }

    private boolean isFirstRecheckNow(MonitorId id) {
        return !now.equals(rechecked.put(id, now));
    }

    private Effects step(Consumer<AlertMachine> work) {
        AlertMachine machine = new AlertMachine(Surroundings.ofReplay(config), monitorIndex, alertState, now);
        work.accept(machine);
        Effects effects = machine.finish();
        alertState.commit();
        observer.accept(now, effects);
        return effects;
    }

    private void putOnAgenda(Schedule schedule) {
        agenda.computeIfAbsent(schedule.next(now), unused -> new ArrayList<>()).add(schedule);
    }

    private Instant next() {
        Instant next = agenda.isEmpty() ? Instant.MAX : agenda.firstKey();
        for (MonitorAlerts monitorAlerts :
                alertState.alertsByMonitor().committed().values()) {
            Instant wakeAt = monitorAlerts.wakeAt();
            if (wakeAt != null && wakeAt.isAfter(now) && wakeAt.isBefore(next)) {
                next = wakeAt;
            }
        }
        return next;
    }
}
