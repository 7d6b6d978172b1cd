package dev.belfry.engine.alerting.alert.machine;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.step.BrokenMonitors;
import dev.belfry.engine.alerting.alert.step.MonitorAlertsDraft;
import dev.belfry.engine.alerting.alert.step.OpenDrafts;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Raises and clears the alerts of Belfry's own {@link Fault}s. */
record OwnAlerts(StepContext context, OpenDrafts drafts) {
    void report(Fault fault, String source, Map<Key, Fault.Finding> causes, Instant at) {
        if (!causes.isEmpty() || drafts.isOpen(fault.monitorName())) {
            Map<MonitorId, List<Verdict>> byOwner = new LinkedHashMap<>();
            causes.forEach((key, cause) -> {
                Map<String, @Nullable String> rest = key.asMap();
                var owner = new MonitorId(fault.monitorName(), source, Fault.of(rest.remove(Fault.TEAM), Key.EMPTY));
                byOwner.computeIfAbsent(owner, unused -> new ArrayList<>()).add(fault.verdict(Key.of(rest), cause));
            });
            observeAll(fault, source, byOwner, at);
        }
    }

    /**
     * A source is down once the same monitor has found it so twice in a row. Several monitors may meet one brief
     * failure, and some evaluations do not query the source.
     */
    void reportSource(String source, Set<RunRecorder.Change> changes, RunRecorder runs, Instant at) {
        if (changes.contains(RunRecorder.Change.SOURCE_STILL_DOWN)) {
            String cause =
                    "source " + source + " does not answer, so its monitors are blind. For the cause: belfry status";
            report(Fault.SOURCE_DOWN, source, Map.of(Key.EMPTY, Fault.Finding.of(cause)), at);
        } else if (drafts.isOpen(Fault.SOURCE_DOWN.monitorName())
                && !changes.contains(RunRecorder.Change.SOURCE_DOWN)
                && (changes.contains(RunRecorder.Change.SOURCE_BACK) || !runs.anyFoundDown(source))) {
            report(Fault.SOURCE_DOWN, source, Map.of(), at);
        }
    }

    void reportBroken(String source, Instant at) {
        Map<MonitorId, List<Verdict>> broken = new BrokenMonitors(source, context).verdicts();
        followRenamedDestinations(source, broken.keySet());
        observeAll(Fault.MONITOR_BROKEN, source, broken, at);
    }

    /** These alerts have their recipient in their key. */
    private void followRenamedDestinations(String source, Set<MonitorId> present) {
        String name = Fault.MONITOR_BROKEN.monitorName();
        MonitorAlertsDraft draft = drafts.of(name);
        Map<Alert, Alert> moved = new LinkedHashMap<>();
        for (Alert alert : draft.alerts()) {
            if (alert.monitor().source().equals(source) && !present.contains(alert.monitor())) {
                present.stream()
                        .filter(id -> draft.alertsOf(id).isEmpty() && reachSamePeople(id, alert.monitor()))
                        .findFirst()
                        .ifPresent(id -> moved.put(alert, alert.of(id, alert.key())));
            }
        }
        new Renames(context, drafts).move(name, name, moved);
    }

    private boolean reachSamePeople(MonitorId one, MonitorId other) {
        return Objects.equals(
                        one.instance().asMap().get(Fault.TEAM),
                        other.instance().asMap().get(Fault.TEAM))
                && context.reachSamePeople(
                        Fault.recipientOf(one).orElseThrow(),
                        Fault.recipientOf(other).orElseThrow());
    }

    /** The source's open alerts of this kind that are not listed are over. */
    private void observeAll(Fault fault, String source, Map<MonitorId, List<Verdict>> found, Instant at) {
        drafts.of(fault.monitorName()).alerts().stream()
                .map(Alert::monitor)
                .filter(id -> id.source().equals(source))
                .forEach(id -> found.putIfAbsent(id, List.of()));
        found.forEach((id, verdicts) -> drafts.transitions(id, at).observe(verdicts, fault.whenOver()));
    }
}
