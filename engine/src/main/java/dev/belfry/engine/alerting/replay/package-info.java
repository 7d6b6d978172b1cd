/** Backtests: the daemon's evaluator and alert machine, on a clock that is moved by hand. */
@NullMarked
package dev.belfry.engine.alerting.replay;

import org.jspecify.annotations.NullMarked;
