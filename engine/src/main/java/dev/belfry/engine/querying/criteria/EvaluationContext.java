package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.LateRows;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.model.Which;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A monitor that is due at an instant, and what its earlier evaluations left behind. */
public record EvaluationContext(Monitor monitor, Instant at, Memory memory, Liveness liveness) {
    public EvaluationContext(Monitor monitor, Instant at, Memory memory) {
        this(monitor, at, memory, Liveness.asOf(at));
    }

    /** From an instant through the newest rows that can be seen. */
    public Span visibleFrom(@Nullable Instant start) {
        return Span.through(start, Collections.max(List.of(at, liveness.visibleUntil())));
    }

    public EvaluationContext remembering(@Nullable LateRows late) {
        return new EvaluationContext(monitor, at, memory.with(late, memory.badRow()), liveness);
    }

    /** The same monitor at an earlier instant, which no run covered. */
    public EvaluationContext at(Instant earlier) {
        return new EvaluationContext(monitor, earlier, memory, liveness);
    }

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
        Memory next = new Memory(
                at,
                keys,
                memory.held(),
                memory.accepted(),
                memory.observed(),
                memory.late(),
                memory.badRow(),
                Map.of());
        return List.of(new Evaluation.Judged(monitor, at, verdicts, unlisted, next));
    }
}
