/** {@code explain}: which values of some columns account for a breach. */
@NullMarked
package dev.belfry.engine.querying.explain;

import org.jspecify.annotations.NullMarked;
