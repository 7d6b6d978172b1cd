/** Readings for many past instants, worked out from a few large reads. */
@NullMarked
package dev.belfry.engine.querying.plan.hindsight;

import org.jspecify.annotations.NullMarked;
