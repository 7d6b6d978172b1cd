package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.model.Which;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A monitor that is due at an instant, and what its earlier evaluations left behind. */
public record EvaluationContext(Monitor monitor, Instant at, Memory memory) {

    public Which which() {
        return monitor.which();
    }

    /** The verdict on a key that has no value, by the monitor's {@code no_data}. */
    public Verdict noData(Key key, Supplier<Evidence> evidence) {
        Severity severity = monitor.noData() == Monitor.NoData.ALERT ? monitor.severity() : null;
        return new Verdict(key, Verdict.Status.NO_DATA, severity, null, evidence);
    }

    /** The evaluation that succeeded with these verdicts, and remembers these keys. */
    public List<Evaluation> judged(List<Verdict> verdicts, String unlisted, Map<Key, Instant> keys) {
        Memory next = new Memory(at, keys, memory.held(), memory.accepted(), memory.observed());
        return List.of(new Evaluation.Judged(monitor, at, verdicts, unlisted, next));
    }
}
