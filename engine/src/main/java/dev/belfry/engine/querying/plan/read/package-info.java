/** The reader for each kind of need, and the readings that they give together. */
@NullMarked
package dev.belfry.engine.querying.plan.read;

import org.jspecify.annotations.NullMarked;
