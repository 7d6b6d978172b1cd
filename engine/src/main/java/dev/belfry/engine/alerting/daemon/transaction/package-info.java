/** Stores each step of the alert machine, and carries out what the step asks for. */
@NullMarked
package dev.belfry.engine.alerting.daemon.transaction;

import org.jspecify.annotations.NullMarked;
