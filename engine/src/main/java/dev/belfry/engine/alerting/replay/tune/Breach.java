package dev.belfry.engine.alerting.replay.tune;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Severity;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One key's breaching verdicts in a row.
 *
 * @param key the alert's full key
 * @param last when it last breached
 * @param end when it was fine again
 * @param severity the highest that it reached
 * @param rises how often it became more severe, each of which is a page
 * @param least its lowest value, and {@code most} its highest; null if it had none
 */
record Breach(
        String source,
        Key key,
        Instant start,
        Instant last,
        Instant end,
        Severity severity,
        int rises,
        @Nullable BigDecimal least,
        @Nullable BigDecimal most) {

    /** Each key's breaches come oldest first. */
    static List<Breach> under(Setting setting, List<Monitor> monitors, Recording recording, Instant until) {
        List<Breach> all = new ArrayList<>();
        for (Monitor monitor : monitors) {
            Map<Key, Breach> open = Map.of();
            for (Evaluation evaluation : recording.of(setting.recordedAs(monitor))) {
                if (evaluation instanceof Evaluation.Judged judged) {
                    Map<Key, Breach> next = after(open, judged, monitor, setting, until);
                    open.forEach((key, breach) -> {
                        if (!next.containsKey(key)) {
                            all.add(breach.endedAt(judged.at()));
                        }
                    });
                    open = next;
                }
            }
            all.addAll(open.values());
        }
        return all;
    }

    private static Map<Key, Breach> after(
            Map<Key, Breach> open, Evaluation.Judged judged, Monitor monitor, Setting setting, Instant until) {
        Map<Key, Breach> next = new HashMap<>();
        for (Verdict recorded : judged.verdicts()) {
            Verdict verdict = setting.judge(recorded);
            Severity severity = verdict.severity();
            Breach before = open.get(verdict.key());
            if (severity != null) {
                Instant row =
                        monitor.what().matchesRows() ? verdict.evidence().get().newest() : null;
                Duration window = monitor.what().window();
                // A matching row is a breach from its own time until it leaves the window.
                Instant start = Objects.requireNonNullElse(row, judged.at());
                Instant at = row == null || window == null
                        ? judged.at()
                        : row.plus(window).plus(monitor.which().lag()).minusMillis(1);
                next.put(
                        verdict.key(),
                        before != null
                                ? before.continued(at, severity, verdict.value())
                                : new Breach(
                                        monitor.source(),
                                        monitor.id().instance().with(verdict.key()),
                                        start,
                                        at,
                                        until,
                                        severity,
                                        0,
                                        verdict.value(),
                                        verdict.value()));
            } else if (before != null && verdict.status() != Verdict.Status.OK) {
                next.put(verdict.key(), before);
            }
        }
        return next;
    }

    boolean outlasts(Duration pendingFor) {
        return !start.plus(pendingFor).isAfter(last);
    }

    private Breach continued(Instant at, Severity now, @Nullable BigDecimal value) {
        boolean rose = now.exceeds(severity);
        return new Breach(
                source,
                key,
                start,
                at,
                end,
                rose ? now : severity,
                rose ? rises + 1 : rises,
                value == null ? least : least == null ? value : least.min(value),
                value == null ? most : most == null ? value : most.max(value));
    }

    private Breach endedAt(Instant at) {
        return new Breach(source, key, start, last, at, severity, rises, least, most);
    }
}
