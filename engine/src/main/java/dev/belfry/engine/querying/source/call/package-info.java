/** What every source does around a statement: the check that it only reads, the deadline, and the wording of failures. */
@NullMarked
package dev.belfry.engine.querying.source.call;

import org.jspecify.annotations.NullMarked;
