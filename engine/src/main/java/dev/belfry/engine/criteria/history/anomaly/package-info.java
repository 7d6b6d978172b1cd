/** Finds the unusual periods of a series. */
@NullMarked
package dev.belfry.engine.criteria.history.anomaly;

import org.jspecify.annotations.NullMarked;
