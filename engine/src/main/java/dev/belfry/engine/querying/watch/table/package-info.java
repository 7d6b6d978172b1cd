/** {@code watch}: what is remembered of each table, and what its catalog entry makes of that. */
@NullMarked
package dev.belfry.engine.querying.watch.table;

import org.jspecify.annotations.NullMarked;
