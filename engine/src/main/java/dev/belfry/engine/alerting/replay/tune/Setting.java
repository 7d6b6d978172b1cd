package dev.belfry.engine.alerting.replay.tune;

import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Severity;
import java.math.BigDecimal;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Another value for one key of a monitor's {@code what}.
 *
 * @param value as YAML
 * @param variant set if the monitor must be evaluated with this setting; the rest can be told from the values
 * @param severityOf the severity of a breach with this value, or null if it is now fine
 */
record Setting(
        String key,
        String value,
        @Nullable UnaryOperator<Monitor> variant,
        BiFunction<BigDecimal, Severity, @Nullable Severity> severityOf) {
    static final Setting UNCHANGED = new Setting("", "", null, (value, before) -> before);

    static Setting evaluated(String key, String value, Criterion criterion) {
        return new Setting(
                key,
                value,
                monitor ->
                        monitor.with(monitor.which(), criterion).named(monitor.name() + " with " + key + ": " + value),
                UNCHANGED.severityOf);
    }

    /** The monitor whose recorded verdicts stand for this one's. */
    MonitorId recordedAs(Monitor monitor) {
        return variant == null ? monitor.id() : variant.apply(monitor).id();
    }

    Verdict judge(Verdict verdict) {
        BigDecimal number = verdict.value();
        Severity before = verdict.severity();
        if (verdict.status() != Verdict.Status.BREACH || number == null || before == null) {
            return verdict;
        }
        Severity severity = severityOf.apply(number, before);
        return severity == before
                ? verdict
                : new Verdict(
                        verdict.key(),
                        severity == null ? Verdict.Status.OK : Verdict.Status.BREACH,
                        severity,
                        number,
                        verdict.evidence());
    }
}
