/** Evaluates the monitors and makes the reports that are due. */
@NullMarked
package dev.belfry.engine.alerting.daemon.evaluation;

import org.jspecify.annotations.NullMarked;
