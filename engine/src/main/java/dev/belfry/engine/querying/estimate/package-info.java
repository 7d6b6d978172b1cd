/** What some rules will send to their sources and what that will cost, worked out without scanning a table. */
@NullMarked
package dev.belfry.engine.querying.estimate;

import org.jspecify.annotations.NullMarked;
