package dev.belfry.engine.querying.criteria.measure;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.LateLook;
import dev.belfry.engine.querying.criteria.SampleRows;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.rules.criteria.Measure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** {@code measure}: an aggregate over a window, against limits. */
public final class MeasureCheck {
    private MeasureCheck() {}

    public static Inquiry<List<Evaluation>> inquire(Measure measure, EvaluationContext context) {
        MeasureWindow window = new MeasureWindow(measure, context);
        if (measure.window() == null || !LateLook.isOn(context)) {
            return window.judge()
                    .then(now -> new MissedWindows(window, now.watched())
                            .judge((key, breach) -> {})
                            .then(missed -> evaluations(window, missed, now, context.remembering(null))));
        }
        LateMeasureRows late = new LateMeasureRows(window);
        // Earlier windows are read first, so that a row which comes between two reads is not taken for a late one.
        return late.lookBack()
                .then(earlier -> window.judge()
                        .then(late::confirmingLowValues)
                        .then(now -> new MissedWindows(window, now.watched())
                                .judge(late::note)
                                .then(missed -> evaluations(window, missed, late.adding(earlier, now), late.done()))));
    }

    private static Inquiry<List<Evaluation>> evaluations(
            MeasureWindow window, List<Evaluation> missed, MeasureWindow.KeyVerdicts now, EvaluationContext next) {
        return SampleRows.attach(next.monitor(), window.span(Duration.ZERO), now.verdicts())
                .map(shown -> {
                    List<Evaluation> all = new ArrayList<>(missed);
                    all.addAll(next.judged(
                            shown, now.watched().unlisted(), now.watched().remembered()));
                    return all;
                });
    }
}
