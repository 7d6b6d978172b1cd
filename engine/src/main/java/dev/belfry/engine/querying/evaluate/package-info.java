/** The one evaluator, which {@code eval}, {@code test}, {@code backtest} and the daemon share. */
@NullMarked
package dev.belfry.engine.querying.evaluate;

import org.jspecify.annotations.NullMarked;
