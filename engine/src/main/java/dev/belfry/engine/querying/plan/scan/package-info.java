/** Which aggregations share a SELECT, and the way from its rows back to each of them. */
@NullMarked
package dev.belfry.engine.querying.plan.scan;

import org.jspecify.annotations.NullMarked;
