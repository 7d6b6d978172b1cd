/** Finds the change to a monitor that would have paged least, from one backtest. */
@NullMarked
package dev.belfry.engine.alerting.replay.tune;

import org.jspecify.annotations.NullMarked;
