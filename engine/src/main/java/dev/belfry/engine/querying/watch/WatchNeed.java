package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.criteria.Watch;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The verdicts on a monitor's tables, from the catalog and from what was seen of them before. */
public record WatchNeed(
        Monitor monitor, Watch watch, Instant at, @Nullable Instant previous) implements Need<List<Verdict>> {
    public static Inquiry<List<Evaluation>> inquire(Watch watch, EvaluationContext context) {
        return Inquiry.ask(new WatchNeed(
                        context.monitor(), watch, context.at(), context.memory().succeededAt()))
                .map(verdicts -> context.judged(verdicts, "the table is no longer watched", Map.of()));
    }
}
