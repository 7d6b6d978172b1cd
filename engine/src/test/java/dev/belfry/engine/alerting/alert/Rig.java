package dev.belfry.engine.alerting.alert;

import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.alert.step.Surroundings;
import dev.belfry.engine.querying.lineage.Edges;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.notifiers.Notification;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.time.Durations;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Drives the alert machine by hand, with verdicts made up by the test. */
public final class Rig {
    public static final Instant START = Instant.parse("2026-03-02T10:00:00Z");

    private final Config config;
    private final AlertState alertState = new AlertState();
    private final Map<MonitorId, Evaluation> latest = new HashMap<>();
    private MonitorIndex monitorIndex;
    private Map<String, Lineage> lineage = Map.of();
    private Deliveries deliveries = Deliveries.AT_ONCE;
    private Instant now = START;
    private Effects last = new Effects();

    Rig(String monitors) {
        this("", monitors);
    }

    Rig(String moreConfig, String monitors) {
        config = Fixtures.config(moreConfig);
        monitorIndex = Fixtures.monitorIndex(config, monitors);
    }

    /** Each edge is {@code upstream>downstream}. A dashboard reads the table {@code leaf}. */
    Rig lineage(String edges) {
        var all = new Edges(
                Stream.of(edges.split(" ", -1))
                        .map(edge -> edge.split(">", 2))
                        .map(ends -> Edges.Edge.of(TableId.parse(ends[0]), TableId.parse(ends[1])))
                        .toList(),
                edges.contains("leaf")
                        ? List.of(new Edges.Dashboard("Sales", null, List.of(TableId.of("leaf"))))
                        : List.of());
        lineage = Map.of("db", new Lineage(Syntax.DUCKDB, new Graph(Graph.UNKNOWN, List.of(all))));
        monitorIndex = new MonitorIndex(List.copyOf(monitorIndex.all()), lineage);
        return this;
    }

    Rig delivering(Deliveries fates) {
        deliveries = fates;
        return this;
    }

    Rig after(String duration) {
        now = now.plus(Durations.parse(duration));
        return this;
    }

    Rig at(String instant) {
        now = Instant.parse(instant);
        return this;
    }

    /** Each reading is {@code key} for a critical breach, or {@code key:state}. */
    List<String> see(String monitor, String... readings) {
        return record(judged(monitor, readings));
    }

    Evaluation judged(String monitor, String... readings) {
        return Fixtures.judged(
                monitor(monitor),
                now,
                Stream.of(readings).map(Fixtures::verdict).toList());
    }

    Evaluation failed(String monitor, boolean sourceDown) {
        return new Evaluation.Failed(monitor(monitor), now, sourceDown, "password hunter2 was refused");
    }

    List<String> record(Evaluation... evaluations) {
        Stream.of(evaluations)
                .forEach(evaluation -> latest.put(evaluation.monitor().id(), evaluation));
        return step(machine -> machine.record(List.of(evaluations)));
    }

    List<String> acknowledge(String monitor, String key) {
        return step(
                machine -> machine.acknowledge(new Selector(monitor, null, Key.of("name", key), Map.of()), "on-call"));
    }

    List<String> silence(Selector selector, String length) {
        return step(machine -> machine.silence(
                new Silence("s", selector, "on-call", "known", now, now.plus(Durations.parse(length)))));
    }

    List<String> reload(String monitors) {
        return reload(monitors, (id, run) -> false);
    }

    List<String> reload(String monitors, BiPredicate<MonitorId, Run> spared) {
        monitorIndex = new MonitorIndex(
                List.copyOf(Fixtures.monitorIndex(config, monitors).all()), lineage);
        return step(machine -> {
            machine.retireAbsent(spared);
            machine.reviewAll();
        });
    }

    /** Looks only at the monitors that asked to be woken, as the daemon does. */
    List<String> tick() {
        return step(machine -> alertState.due(now).forEach(machine::review));
    }

    /** A tick, after which the monitors that it asks about give the same results as last time. */
    List<String> tickAndRecheck() {
        List<String> sent = new ArrayList<>(tick());
        sent.addAll(record(
                last.rechecks().stream().map(latest::get).map(this::again).toArray(Evaluation[]::new)));
        return sent;
    }

    private Evaluation again(Evaluation before) {
        return before instanceof Evaluation.Judged judged
                ? Fixtures.judged(judged.monitor(), now, judged.verdicts())
                : new Evaluation.Failed(before.monitor(), now, false, "as before");
    }

    /** What was sent, each as "event recipient keys". */
    List<String> step(Consumer<AlertMachine> work) {
        var machine =
                new AlertMachine(new Surroundings(config, deliveries, Instant.MIN), monitorIndex, alertState, now);
        work.accept(machine);
        last = machine.finish();
        alertState.commit();
        return last.notices().stream().map(Rig::describe).toList();
    }

    Effects last() {
        return last;
    }

    Notification sent() {
        return last.notices().get(0).notification();
    }

    AlertState alertState() {
        return alertState;
    }

    MonitorIndex monitorIndex() {
        return monitorIndex;
    }

    Monitor monitor(String name) {
        return monitorIndex.named(name).get(0);
    }

    private static String describe(Effects.Notice notice) {
        Notification notification = notice.notification();
        String about = notice.alerts().size() > 3
                ? notice.alerts().size() + " keys"
                : notice.alerts().stream()
                        .map(alert -> Fault.isFault(notification.monitor())
                                ? notification.monitor()
                                : String.join("/", alert.fullKey().values()))
                        .collect(Collectors.joining(","));
        return notification.event().name().toLowerCase(Locale.ROOT) + " " + notice.to() + " " + about;
    }
}
