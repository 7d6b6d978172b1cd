/** Time cut into periods, and the numbers that a key has in them. */
@NullMarked
package dev.belfry.engine.criteria.history.series;

import org.jspecify.annotations.NullMarked;
