/** Which table is built on which: where that is read from, and the graph that it makes. */
@NullMarked
package dev.belfry.engine.querying.lineage;

import org.jspecify.annotations.NullMarked;
