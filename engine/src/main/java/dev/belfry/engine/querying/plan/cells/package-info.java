/** What every aggregation gives: values by key and bucket of time, and the grids that cut time into buckets. */
@NullMarked
package dev.belfry.engine.querying.plan.cells;

import org.jspecify.annotations.NullMarked;
