/** Finds who keeps a warehouse awake, from a history of its queries. */
@NullMarked
package dev.belfry.engine.querying.cost;

import org.jspecify.annotations.NullMarked;
