/** Runs {@code watch} monitors against a catalog, and reports what is covered. */
@NullMarked
package dev.belfry.engine.querying.watch;

import org.jspecify.annotations.NullMarked;
