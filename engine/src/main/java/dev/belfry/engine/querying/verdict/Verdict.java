package dev.belfry.engine.querying.verdict;

import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Severity;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a criterion makes of one key at one instant.
 *
 * @param key over the names of {@code by}; the monitor's instance is not part of it
 * @param severity null unless it would alert. {@code NO_DATA} without one holds or ends an alert, by {@code no_data}
 * @param evidence made on demand, since most verdicts are never read by anyone
 */
public record Verdict(
        Key key,
        Status status,
        @Nullable Severity severity,
        @Nullable BigDecimal value,
        Supplier<Evidence> evidence) {

    public static Set<Key> breachingKeys(List<Verdict> verdicts) {
        return verdicts.stream()
                .filter(verdict -> verdict.status == Status.BREACH)
                .map(Verdict::key)
                .collect(Collectors.toSet());
    }

    /** The same verdict, with more words at the end of its message. */
    public Verdict adding(Supplier<String> remark) {
        return amending(bare -> new Evidence(
                bare.message() + remark.get(),
                bare.value(),
                bare.limit(),
                bare.band(),
                bare.grade(),
                bare.newest(),
                bare.tables()));
    }

    public Verdict amending(UnaryOperator<Evidence> change) {
        return new Verdict(key, status, severity, value, new Amended(evidence, change));
    }

    /** What the criterion gave as evidence, which may also hold the figures behind it. */
    public Supplier<Evidence> basis() {
        Supplier<Evidence> basis = evidence;
        while (basis instanceof Amended amended) {
            basis = amended.bare();
        }
        return basis;
    }

    private record Amended(Supplier<Evidence> bare, UnaryOperator<Evidence> change) implements Supplier<Evidence> {
        @Override
        public Evidence get() {
            return change.apply(bare.get());
        }
    }

    public enum Status {
        OK,
        BREACH,
        NO_DATA,
        ERROR
    }
}
