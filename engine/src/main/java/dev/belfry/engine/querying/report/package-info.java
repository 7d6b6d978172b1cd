/** Makes scheduled reports: rows, an SLO or relative cost, as tables in a notification. */
@NullMarked
package dev.belfry.engine.querying.report;

import org.jspecify.annotations.NullMarked;
