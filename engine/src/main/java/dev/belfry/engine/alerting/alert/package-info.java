/** The alert state machine: evaluations in, notices out. It does no I/O and reads no clock. */
@NullMarked
package dev.belfry.engine.alerting.alert;

import org.jspecify.annotations.NullMarked;
