package dev.belfry.engine.alerting.alert;

import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Raises and clears the alerts of Belfry's own {@link Fault}s. */
record OwnAlerts(StepContext context, OpenDrafts drafts) {
    void report(Fault fault, String source, Map<Key, String> causes, Instant at) {
        if (!causes.isEmpty() || drafts.isOpen(fault.monitorName())) {
            List<Verdict> verdicts = causes.entrySet().stream()
                    .map(cause -> fault.verdict(cause.getKey(), cause.getValue()))
                    .toList();
            observe(fault, fault.on(source), verdicts, at);
        }
    }

    /** Only a monitor's own results in a row count: several may meet one blip, and not every evaluation asks the source. */
    void reportSource(String source, Set<RunRecorder.Change> changes, RunRecorder runs, Instant at) {
        if (changes.contains(RunRecorder.Change.SOURCE_STILL_DOWN)) {
            String cause =
                    "source " + source + " does not answer, so its monitors are blind. For the cause: belfry status";
            report(Fault.SOURCE_DOWN, source, Map.of(Key.EMPTY, cause), at);
        } else if (drafts.isOpen(Fault.SOURCE_DOWN.monitorName())
                && !changes.contains(RunRecorder.Change.SOURCE_DOWN)
                && (changes.contains(RunRecorder.Change.SOURCE_BACK) || !runs.anyFoundDown(source))) {
            report(Fault.SOURCE_DOWN, source, Map.of(), at);
        }
    }

    void reportBroken(String source, Instant at) {
        Map<MonitorId, List<Verdict>> broken = new BrokenMonitors(source, context).verdicts();
        drafts.of(Fault.MONITOR_BROKEN.monitorName()).alerts().stream()
                .map(Alert::monitor)
                .filter(id -> id.source().equals(source))
                .forEach(id -> broken.putIfAbsent(id, List.of()));
        broken.forEach((id, verdicts) -> observe(Fault.MONITOR_BROKEN, id, verdicts, at));
    }

    private void observe(Fault fault, MonitorId id, List<Verdict> verdicts, Instant at) {
        drafts.breaches(id, Lifecycle.DEFAULT, at).observe(verdicts, fault.whenOver(), false);
    }
}
