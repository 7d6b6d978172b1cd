/** One evaluation's dealings with one source: its tables, their types, and sending statements. */
@NullMarked
package dev.belfry.engine.querying.plan.session;

import org.jspecify.annotations.NullMarked;
