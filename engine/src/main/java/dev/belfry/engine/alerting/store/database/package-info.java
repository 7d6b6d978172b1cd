/** Opens, migrates, backs up and moves the state, in SQLite or PostgreSQL. */
@NullMarked
package dev.belfry.engine.alerting.store.database;

import org.jspecify.annotations.NullMarked;
