package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Series;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.math.BigDecimal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One key of one monitor, with the verdicts and the words that every periodic criterion shares. */
record JudgedKey(Monitor monitor, String measure, Key key, Series series) {

    NumberedPeriods timeline() {
        return series.timeline();
    }

    /** "sum(records) for 2024-03-21" */
    String during(int period) {
        return Words.brief(measure) + " for " + timeline().label(period);
    }

    Verdict judged(boolean breach, @Nullable BigDecimal value, Supplier<Evidence> evidence) {
        return breach
                ? new Verdict(key, Verdict.Status.BREACH, monitor.severity(), value, evidence)
                : new Verdict(key, Verdict.Status.OK, null, value, evidence);
    }

    /** Too little history is nobody's fault, so it never alerts, whatever {@code no_data} says. */
    Verdict learning(int period, String needs) {
        BigDecimal value = series.value(period);
        return new Verdict(key, Verdict.Status.NO_DATA, null, value, () -> {
            String shown = value == null ? "empty" : Figures.of(value);
            return Evidence.of(during(period) + " is " + shown + "; judging it takes " + needs);
        });
    }

    /** For a period that has no number. */
    Verdict valueless(int period) {
        if (series.isBroken(period)) {
            return new Verdict(
                    key, Verdict.Status.ERROR, null, null, () -> Evidence.of(during(period) + " is not a number"));
        }
        if (series.isUnknown(period)) {
            String message = during(period)
                    + (monitor.which().time() == null
                            ? " is unknown: the daemon stored no snapshot of it"
                            : " is unknown: the clocks went back, and `time` has no zone to tell which hour a row is from");
            return new Verdict(key, Verdict.Status.NO_DATA, null, null, () -> Evidence.of(message));
        }
        String why = series.hasRows(period) ? " is NULL" : " has no value: there are no rows";
        return new EvaluationContext(monitor, timeline().end(period), Memory.EMPTY)
                .noData(key, () -> Evidence.of(during(period) + why));
    }
}
