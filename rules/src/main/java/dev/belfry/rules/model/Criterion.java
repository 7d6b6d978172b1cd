package dev.belfry.rules.model;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A monitor's {@code what}. Shares are fractions: 25% is 0.25. The rest of Belfry asks a criterion for its traits, and
 * does not test its type.
 */
public sealed interface Criterion {

    /** What a verdict's value is. */
    enum Unit {
        NUMBER,
        SECONDS,
        SHARE
    }

    /** What people call this kind. */
    default String label() {
        return getClass().getSimpleName();
    }

    default Unit unit() {
        return Unit.NUMBER;
    }

    /** The severities of its limits; empty if it has none. */
    default Set<Severity> severities() {
        return Set.of();
    }

    /** Whether a value can be too low, so that having no rows is suspect. */
    default boolean hasFloor() {
        return false;
    }

    /** How far back a measure or a predicate reads. Null if it reads every row, and for the other kinds. */
    default @Nullable Duration window() {
        return null;
    }

    /** How far back it reads, apart from its search for keys. Null if it may read every row. */
    default @Nullable Duration reach() {
        return window();
    }

    /** Whether it judges only each key's newest row. */
    default boolean latest() {
        return false;
    }

    /** Whether it matches single rows, so that its value counts events. */
    default boolean matchesRows() {
        return false;
    }

    /** The SQL that it holds each row against, if any. */
    default @Nullable String condition() {
        return null;
    }

    /** The aggregate that it computes, if any. */
    default @Nullable String measure() {
        return null;
    }

    /** The Java that it runs on each row, if any. */
    default @Nullable JavaCode code() {
        return null;
    }

    /** The length of the periods that it compares. Null unless it is {@link Periodic}. */
    default @Nullable Duration per() {
        return null;
    }

    /** Whether its value is a score for each day, as an SLO's is. */
    default boolean scoresDays() {
        return false;
    }

    /** Whether it leaves out the days outside the calendar itself, and so may well report Friday on Saturday. */
    default boolean appliesCalendar() {
        return false;
    }

    /** Whether the table's rows can tell what it would have said at an earlier time. */
    default boolean hasPast() {
        return true;
    }

    /** Whether it judges many tables from the catalog, and reads no rows of its own. */
    default boolean readsCatalog() {
        return false;
    }

    /** Whether a breach means that rows are late or too few, which a table passes on to those built on it. */
    default boolean aboutArrival() {
        return false;
    }

    /** The same for one of its keys. */
    default boolean aboutArrival(Key key) {
        return aboutArrival();
    }

    /** Whether {@code explain} can say which values of a column account for a breach. */
    default boolean explainable() {
        return false;
    }

    /** A lone count or sum grows with the rows, and a ratio or an average does not. */
    private static boolean isVolume(String measure) {
        return measure.matches("(?is)\\s*(count|sum)\\s*\\([^()]*\\)\\s*");
    }

    /** All that it reads, each as a monitor on one source. */
    default List<Monitor> sidesOf(Monitor monitor) {
        return List.of(monitor);
    }

    /** The same criterion, with each piece of its SQL rewritten. */
    default Criterion withSql(UnaryOperator<String> rewrite) {
        return this;
    }

    record Freshness(Limits<Duration> maxAge) implements Criterion {
        @Override
        public @Nullable Duration reach() {
            return maxAge.bySeverity().values().stream()
                    .max(Duration::compareTo)
                    .orElse(null);
        }

        @Override
        public boolean aboutArrival() {
            return true;
        }

        @Override
        public Unit unit() {
            return Unit.SECONDS;
        }

        @Override
        public Set<Severity> severities() {
            return Limits.severities(maxAge);
        }
    }

    /** Freshness by each key's own rhythm. */
    record LearnedFreshness(Sensitivity sensitivity) implements Criterion {
        @Override
        public String label() {
            return "Learned freshness";
        }

        @Override
        public Unit unit() {
            return Unit.SECONDS;
        }

        @Override
        public boolean aboutArrival() {
            return true;
        }

        @Override
        public boolean appliesCalendar() {
            return true;
        }
    }

    record Measure(String measure, @Nullable Duration window, Limits<BigDecimal> above, Limits<BigDecimal> below)
            implements Criterion {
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
    }

    /** A measure against the same on another table or source. Its value is this side less the other. */
    record Equals(String measure, @Nullable Duration window, Side other, Tolerance tolerance) implements Criterion {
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

    /** A condition that no row should meet. */
    sealed interface Predicate extends Criterion {
        @Override
        default boolean matchesRows() {
            return true;
        }

        @Override
        default boolean hasPast() {
            return window() != null || latest();
        }
    }

    record SqlPredicate(String condition, @Nullable Duration window, boolean latest) implements Predicate {
        @Override
        public String label() {
            return "SQL predicate";
        }

        @Override
        public Criterion withSql(UnaryOperator<String> rewrite) {
            return new SqlPredicate(rewrite.apply(condition), window, latest);
        }
    }

    record JavaPredicate(JavaCode code, @Nullable Duration window, boolean latest) implements Predicate {
        @Override
        public String label() {
            return "Java predicate";
        }
    }

    /** Judges one period's measure against earlier periods. */
    sealed interface Periodic extends Criterion {
        @Override
        String measure();

        @Override
        Duration per();

        @Override
        default boolean appliesCalendar() {
            return true;
        }
    }

    record Baseline(
            String measure,
            Duration per,
            Duration span,
            Bands bands,
            Set<Grade> alertOn,
            @Nullable Duration review) implements Periodic {
        @Override
        public boolean explainable() {
            return true;
        }

        @Override
        public boolean aboutArrival() {
            return isVolume(measure);
        }

        @Override
        public Criterion withSql(UnaryOperator<String> rewrite) {
            return new Baseline(rewrite.apply(measure), per, span, bands, alertOn, review);
        }

        @Override
        public Duration reach() {
            return span.plus(per.multipliedBy(2)).plus(review == null ? Duration.ZERO : review);
        }

        public record Bands(BigDecimal flag, BigDecimal low, BigDecimal high) {}

        public enum Grade {
            MISSING,
            FLAG,
            LOW,
            NORMAL,
            HIGH
        }
    }

    /** @param floor a difference from the expected value of this much or less is never an anomaly */
    record Anomaly(String measure, Duration per, Direction direction, Sensitivity sensitivity, BigDecimal floor)
            implements Periodic {
        @Override
        public boolean explainable() {
            return true;
        }

        @Override
        public boolean aboutArrival() {
            return direction != Direction.SPIKE && isVolume(measure);
        }

        @Override
        public Criterion withSql(UnaryOperator<String> rewrite) {
            return new Anomaly(rewrite.apply(measure), per, direction, sensitivity, floor);
        }

        public enum Direction {
            BOTH,
            DROP,
            SPIKE
        }
    }

    record Trend(String measure, Duration per, Duration over, Limits<BigDecimal> rises, Limits<BigDecimal> falls)
            implements Periodic {
        /** With fewer, one outlier could tilt the line. */
        public static final int FEWEST_PERIODS = 5;

        @Override
        public Duration reach() {
            return over.plus(per.multipliedBy(2));
        }

        @Override
        public boolean aboutArrival() {
            return rises.isEmpty() && isVolume(measure);
        }

        @Override
        public Unit unit() {
            return Unit.SHARE;
        }

        @Override
        public Set<Severity> severities() {
            return Limits.severities(rises, falls);
        }

        @Override
        public Criterion withSql(UnaryOperator<String> rewrite) {
            return new Trend(rewrite.apply(measure), per, over, rises, falls);
        }
    }

    record Slo(Duration freshness, BigDecimal objective) implements Criterion {
        @Override
        public boolean aboutArrival() {
            return true;
        }

        @Override
        public String label() {
            return "Freshness SLO";
        }

        @Override
        public Unit unit() {
            return Unit.SHARE;
        }

        @Override
        public boolean scoresDays() {
            return true;
        }
    }

    record Deadline(LocalTime time) implements Criterion {
        @Override
        public boolean aboutArrival() {
            return true;
        }

        @Override
        public boolean appliesCalendar() {
            return true;
        }
    }

    /**
     * @param required column names and types as typed; empty to compare with the stored schema
     * @param allowsAdded whether a column that the stored schema lacks is fine, as for {@code schema: compatible}
     */
    record Schema(Map<String, String> required, boolean allowsAdded) implements Criterion {
        public Schema withTypes(UnaryOperator<String> respell) {
            Map<String, String> respelled = new LinkedHashMap<>(required);
            respelled.replaceAll((name, type) -> respell.apply(type));
            return new Schema(Collections.unmodifiableMap(respelled), allowsAdded);
        }

        @Override
        public boolean hasPast() {
            return false;
        }
    }

    /** Judges every table of a {@link Which.Tables} from the catalog. */
    record Watch(Set<Check> checks, Sensitivity sensitivity) implements Criterion {
        public static final List<String> KEY_NAMES = List.of(TableId.KEY, "check");

        public enum Check {
            FRESHNESS,
            VOLUME,
            SCHEMA;

            public Key keyOf(TableId table) {
                return new Key(KEY_NAMES, List.of(table.toString(), toString()));
            }

            @Override
            public String toString() {
                return name().toLowerCase(Locale.ROOT);
            }
        }

        @Override
        public boolean readsCatalog() {
            return true;
        }

        @Override
        public boolean aboutArrival() {
            return !checks.equals(Set.of(Check.SCHEMA));
        }

        @Override
        public boolean aboutArrival(Key key) {
            return !Check.SCHEMA.toString().equals(key.asMap().get("check"));
        }

        @Override
        public boolean appliesCalendar() {
            return true;
        }

        @Override
        public boolean hasPast() {
            return false;
        }
    }
}
