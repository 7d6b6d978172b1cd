/** The freshness objective, as a criterion and as a report. */
@NullMarked
package dev.belfry.engine.querying.criteria.slo;

import org.jspecify.annotations.NullMarked;
