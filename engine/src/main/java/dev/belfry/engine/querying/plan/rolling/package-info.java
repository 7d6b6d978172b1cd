/** The partial aggregates that {@code append_only} lets a scan keep between evaluations. */
@NullMarked
package dev.belfry.engine.querying.plan.rolling;

import org.jspecify.annotations.NullMarked;
