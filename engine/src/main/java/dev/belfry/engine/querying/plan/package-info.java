/**
 * Turns what monitors need into as little SQL as is cheapest, and the rows of that SQL into readings. This package has
 * what callers see. Of those below it, each uses only later ones: {@code read}, {@code learned}, {@code policy},
 * {@code batch}, {@code scan}, {@code cells}, {@code session}, {@code measure} and {@code sql}.
 */
@NullMarked
package dev.belfry.engine.querying.plan;

import org.jspecify.annotations.NullMarked;
