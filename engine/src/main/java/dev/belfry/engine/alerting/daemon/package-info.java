/** The running daemon: it feeds evaluations to the alert machine, stores the outcome and has it delivered. */
@NullMarked
package dev.belfry.engine.alerting.daemon;

import org.jspecify.annotations.NullMarked;
