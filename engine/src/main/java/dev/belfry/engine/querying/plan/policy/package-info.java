/** The cache of cells, and the policies that decide what must be read now and what may be kept. */
@NullMarked
package dev.belfry.engine.querying.plan.policy;

import org.jspecify.annotations.NullMarked;
