/** The SQL behind the history criteria, and the readings that are kept between evaluations. */
@NullMarked
package dev.belfry.engine.querying.plan.history;

import org.jspecify.annotations.NullMarked;
