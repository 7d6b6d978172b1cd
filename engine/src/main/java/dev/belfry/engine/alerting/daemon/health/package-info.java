/** Finds the faults of Belfry itself, and tells the operators and the service manager. */
@NullMarked
package dev.belfry.engine.alerting.daemon.health;

import org.jspecify.annotations.NullMarked;
