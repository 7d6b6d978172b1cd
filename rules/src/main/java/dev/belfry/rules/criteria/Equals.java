package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Which;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A measure against the same on another table or source. Its value is this side less the other. */
public record Equals(String measure, @Nullable Duration window, Side other, Tolerance tolerance) implements Criterion {
    /** In the SQL of its own source. */
    public record Side(String source, Which which, String measure) {}

    /** @param share whether the amount is a share of the other side */
    public record Tolerance(BigDecimal amount, boolean share) {
        public static final Tolerance NONE = new Tolerance(BigDecimal.ZERO, false);

        public BigDecimal of(BigDecimal other) {
            return share ? other.abs().multiply(amount) : amount;
        }
    }

    /** The other side as a monitor that can be read. Its id is that of no monitor in force. */
    public Monitor otherSideOf(Monitor monitor) {
        Key instance = monitor.id().instance().with(Key.of("equals", monitor.source()));
        return monitor.with(other.which(), new Equals(other.measure(), window, other, tolerance))
                .as(new MonitorId(monitor.name(), other.source(), instance));
    }

    @Override
    public List<Monitor> sidesOf(Monitor monitor) {
        return List.of(monitor, otherSideOf(monitor));
    }

    @Override
    public boolean hasPast() {
        return window != null;
    }

    /** The other side's SQL stays as it is. */
    @Override
    public Criterion withSql(UnaryOperator<String> rewrite) {
        return new Equals(rewrite.apply(measure), window, other, tolerance);
    }
}
