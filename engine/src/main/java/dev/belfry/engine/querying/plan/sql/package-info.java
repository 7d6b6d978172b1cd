/** Pieces of SQL text: clauses, conditions and the bounds on time. */
@NullMarked
package dev.belfry.engine.querying.plan.sql;

import org.jspecify.annotations.NullMarked;
