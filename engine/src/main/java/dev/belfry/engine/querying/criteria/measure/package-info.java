/** The criteria that judge an aggregate over a window: {@code measure} and {@code equals}. */
@NullMarked
package dev.belfry.engine.querying.criteria.measure;

import org.jspecify.annotations.NullMarked;
