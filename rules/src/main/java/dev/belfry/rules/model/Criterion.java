package dev.belfry.rules.model;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A monitor's {@code what}. Shares are fractions: 25% is 0.25. The rest of Belfry asks a criterion for its traits, and
 * does not test its type.
 */
public interface Criterion {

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

    /** Its limits, in the unit of its value, if they are the same for every key and run. */
    default List<Limits<? extends Number>> fixedLimits() {
        return List.of();
    }

    /** The settings that a stored value or grade depends on, besides those that the other methods here give. */
    default List<Object> meaning() {
        return List.of();
    }

    /** Whether it grades each period against a mean, as the console's Volume page shows. */
    default boolean gradesPeriods() {
        return false;
    }

    /** The mean that a graded period with these limits was compared with; null if the limits do not show it. */
    default @Nullable Double meanWithin(@Nullable Double low, @Nullable Double high) {
        return null;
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

    /** The length of the periods that it compares. Null if it compares none. */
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

    /** What it checks of each table in the catalog. Empty unless it {@link #readsCatalog}. */
    default Set<WatchCheck> checks() {
        return Set.of();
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

    /** All that it reads, each as a monitor on one source. */
    default List<Monitor> sidesOf(Monitor monitor) {
        return List.of(monitor);
    }

    /** The monitor, with each of its {@link #sidesOf sides} changed. */
    default Monitor withEachSide(Monitor monitor, UnaryOperator<Monitor> change) {
        return change.apply(monitor);
    }

    /** The same criterion, with each piece of its SQL rewritten. */
    default Criterion withSql(UnaryOperator<String> rewrite) {
        return this;
    }
}
