/** The alert state machine: evaluations go in, and notices come out. */
@NullMarked
package dev.belfry.engine.alerting.alert.machine;

import org.jspecify.annotations.NullMarked;
