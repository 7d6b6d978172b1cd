/** Reads a dbt manifest, and writes its freshness limits and tests as monitors. */
@NullMarked
package dev.belfry.engine.querying.dbt;

import org.jspecify.annotations.NullMarked;
