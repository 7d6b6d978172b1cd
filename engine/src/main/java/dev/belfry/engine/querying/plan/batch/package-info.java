/** Runs one round's work in shared statements, and keeps each monitor's faults from the others. */
@NullMarked
package dev.belfry.engine.querying.plan.batch;

import org.jspecify.annotations.NullMarked;
