/** Finds the unusual periods of a series. */
@NullMarked
package dev.belfry.engine.querying.criteria.anomaly;

import org.jspecify.annotations.NullMarked;
