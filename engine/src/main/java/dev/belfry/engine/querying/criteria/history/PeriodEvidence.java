package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The evidence of a verdict on a period. It also gives the figures of that period and of earlier ones, for charts. */
public final class PeriodEvidence implements Supplier<Evidence> {
    /** @param alerts whether the period is in breach by itself, whatever else is under review */
    public record Graded(
            Instant start,
            @Nullable BigDecimal value,
            Evidence.Band band,
            @Nullable String grade,
            boolean alerts) {}

    private static final int MOST_EARLIER = 300;

    private final Supplier<Evidence> evidence;
    private final History history;
    private final Monitor monitor;
    private final Key key;
    private final int period;

    PeriodEvidence(Supplier<Evidence> evidence, History history, Monitor monitor, Key key, int period) {
        this.evidence = evidence;
        this.history = history;
        this.monitor = monitor;
        this.key = key;
        this.period = period;
    }

    @Override
    public Evidence get() {
        return evidence.get();
    }

    /** Periods before this were not read again, so late rows have not changed their figures. */
    public Instant readFrom() {
        return history.readFrom();
    }

    public Graded graded() {
        return history.graded(key, monitor, period);
    }

    /** The earlier periods from an instant on, as far back as the history holds all that their grades depend on. */
    public List<Graded> earlier(Instant from) {
        int first = Math.max(period - MOST_EARLIER, history.timeline().indexOf(from));
        return IntStream.range(Math.max(0, first), period)
                .filter(earlier -> history.canGrade(key, monitor, earlier))
                .mapToObj(earlier -> history.graded(key, monitor, earlier))
                .toList();
    }
}
