/** The criteria that judge the present by the past, with no I/O and no clock. */
@NullMarked
package dev.belfry.engine.querying.criteria.history;

import org.jspecify.annotations.NullMarked;
