package dev.belfry.engine.querying.criteria.series;

import org.jspecify.annotations.Nullable;

/** The measure of a period that has rows: a BigDecimal, a Double or, for NULL, null. */
public record PeriodValue(@Nullable Number number) {}
