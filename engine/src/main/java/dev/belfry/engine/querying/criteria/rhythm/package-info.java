/** Learns when a key loads, and so when its next load is overdue. */
@NullMarked
package dev.belfry.engine.querying.criteria.rhythm;

import org.jspecify.annotations.NullMarked;
