/** The databases that monitors read: pools, dialects, deadlines and the row cap. */
@NullMarked
package dev.belfry.engine.querying.source;

import org.jspecify.annotations.NullMarked;
