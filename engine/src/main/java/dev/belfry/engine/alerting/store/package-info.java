/** Belfry's own state, in SQLite or PostgreSQL, with the same SQL for both. */
@NullMarked
package dev.belfry.engine.alerting.store;

import org.jspecify.annotations.NullMarked;
