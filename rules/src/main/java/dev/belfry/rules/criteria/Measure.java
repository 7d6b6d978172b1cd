package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.NUMBER;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.PerSeverity;
import dev.belfry.rules.yaml.ReadContext;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

public record Measure(String measure, @Nullable Duration window, Limits<BigDecimal> above, Limits<BigDecimal> below)
        implements Criterion {
    private static final Field<PerSeverity<BigDecimal>> ABOVE =
            Field.optional("above", PerSeverity.of(NUMBER), "a measure over this is a breach");
    private static final Field<PerSeverity<BigDecimal>> BELOW =
            Field.optional("below", PerSeverity.of(NUMBER), "a measure under this is a breach");
    static final CriterionKind KIND =
            new CriterionKind(What.MEASURE, List.of(What.WINDOW, ABOVE, BELOW, What.EXPLAIN), Measure::read);

    private static Criterion read(What what) {
        Fields keys = what.keys();
        String measure = what.measure();
        if (!keys.has(ABOVE) && !keys.has(BELOW)) {
            keys.error(
                    What.MEASURE,
                    "a measure needs a limit; add \"above\" or \"below\", or \"per\" with a baseline, anomaly or trend");
        }
        Duration window = what.window();
        Limits<BigDecimal> above = what.limits(keys, ABOVE, Comparator.naturalOrder());
        Limits<BigDecimal> below = what.limits(keys, BELOW, Comparator.reverseOrder());
        above.bySeverity().forEach((level, upper) -> {
            if (below.bySeverity().getOrDefault(level, upper).compareTo(upper) > 0) {
                keys.error(
                        BELOW, "every value would be a breach, since \"below\" is greater than \"above\"; swap them");
            }
        });
        return new Measure(ReadContext.need(measure), window, above, below);
    }

    @Override
    public List<Limits<? extends Number>> fixedLimits() {
        return List.of(above, below);
    }

    @Override
    public boolean explainable() {
        return true;
    }

    @Override
    public boolean aboutArrival() {
        return above.isEmpty() && isVolume(measure);
    }

    @Override
    public Set<Severity> severities() {
        return Limits.severities(above, below);
    }

    @Override
    public boolean hasFloor() {
        return !below.isEmpty();
    }

    @Override
    public boolean hasPast() {
        return window != null;
    }

    @Override
    public Criterion withSql(UnaryOperator<String> rewrite) {
        return new Measure(rewrite.apply(measure), window, above, below);
    }

    /** A lone count or sum grows with the rows, and a ratio or an average does not. */
    static boolean isVolume(String measure) {
        return measure.matches("(?is)\\s*(count|sum)\\s*\\([^()]*\\)\\s*");
    }
}
