/** Time cut into periods, and the numbers that a key has in them. */
@NullMarked
package dev.belfry.engine.querying.criteria.series;

import org.jspecify.annotations.NullMarked;
