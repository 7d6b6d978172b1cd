package dev.belfry.engine.alerting.alert.step;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Names;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the monitors of a source that keep failing into one alert for each table, team and recipient. */
public final class BrokenMonitors {
    public static final int FAILURES_BEFORE_ALERT = 2;
    private static final int MOST_NAMES = 5;

    /** A recipient, for the monitors of one team. */
    private record Hearer(MonitorId id, Recipient recipient) {}

    private final String source;
    private final AlertState alertState;
    private final Map<Hearer, Map<Key, List<Monitor>>> byRecipient = new LinkedHashMap<>();

    public BrokenMonitors(String source, StepContext context) {
        this.source = source;
        this.alertState = context.alertState();
        for (Monitor monitor : context.monitorIndex().on(source)) {
            if (isBroken(context.run(monitor.id()))) {
                Key table = Key.of("table", tableOf(monitor));
                hearers(monitor, context.config().operators())
                        .forEach(recipient -> byRecipient
                                .computeIfAbsent(
                                        new Hearer(Fault.brokenFor(recipient, monitor), recipient),
                                        unused -> new LinkedHashMap<>())
                                .computeIfAbsent(table, unused -> new ArrayList<>())
                                .add(monitor));
            }
        }
    }

    public Map<MonitorId, List<Verdict>> verdicts() {
        Map<MonitorId, List<Verdict>> verdicts = new LinkedHashMap<>();
        byRecipient.forEach((hearer, tables) -> verdicts.put(
                hearer.id(),
                tables.entrySet().stream()
                        .map(table -> verdict(table.getKey(), table.getValue(), hearer.recipient()))
                        .toList()));
        return verdicts;
    }

    /** The monitors that one of these alerts is about. */
    public List<Monitor> behind(Alert alert) {
        return Fault.recipientOf(alert.monitor())
                .map(recipient -> byRecipient.get(new Hearer(alert.monitor(), recipient)))
                .map(tables -> tables.get(alert.key()))
                .orElse(List.of());
    }

    /** A catalog that fails, or has lost its grants, is for the operators to mend. */
    private static Stream<Recipient> hearers(Monitor monitor, List<Recipient> operators) {
        return monitor.what().readsCatalog() && !operators.isEmpty()
                ? operators.stream()
                : monitor.who().everyone();
    }

    private static boolean isBroken(@Nullable Run run) {
        return run != null
                && run.failure() != null
                && (run.failure().ownCount() >= FAILURES_BEFORE_ALERT
                        || run.failure().badRow() != null);
    }

    /** Null unless each of the monitors only had to leave a row out. */
    private @Nullable Instant badRow(List<Monitor> monitors) {
        List<Instant> times = monitors.stream()
                .flatMap(monitor -> Stream.ofNullable(alertState.runs().get(monitor.id())))
                .flatMap(run -> Stream.ofNullable(run.failure()))
                .flatMap(failure -> Stream.ofNullable(failure.badRow()))
                .toList();
        return times.size() == monitors.size() ? Collections.max(times) : null;
    }

    private static String tableOf(Monitor monitor) {
        return monitor.which().from() instanceof Which.Table table
                ? Names.shown(table.sql())
                : monitor.what().readsCatalog() ? "the catalog" : "the query of " + monitor.name();
    }

    private Verdict verdict(Key table, List<Monitor> monitors, Recipient recipient) {
        List<String> names = monitors.stream().map(Monitor::name).distinct().toList();

        Severity severity = monitors.stream()
                .map(monitor -> loudness(monitor, recipient))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        Instant badRow = badRow(monitors);
        String message = (badRow == null
                        ? "%s cannot be evaluated on %s (source %s), so a breach would go unseen."
                        : "%s cannot judge the row of "
                                + Words.time(badRow, monitors.get(0).timezone())
                                + " in %s (source %s). The other rows are judged.")
                + " For the cause: belfry why %s";
        return Fault.verdict(
                table,
                severity,
                new Fault.Finding(
                        message.formatted(
                                Words.listed(names, MOST_NAMES), table.values().get(0), source, names.get(0)),
                        monitors.stream()
                                .map(monitor -> monitor.id().toString())
                                .toList()));
    }

    /** No louder than the monitor itself would be for this recipient. */
    private static Severity loudness(Monitor monitor, Recipient recipient) {
        return monitor.who().at(monitor.severity()).contains(recipient)
                ? monitor.severity()
                : Stream.of(Severity.values())
                        .filter(severity -> monitor.who().at(severity).contains(recipient))
                        .findFirst()
                        .orElse(monitor.severity());
    }
}
