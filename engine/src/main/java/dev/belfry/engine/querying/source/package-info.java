/** What the rest of Belfry knows of a database: a source that answers statements, and its dialect. */
@NullMarked
package dev.belfry.engine.querying.source;

import org.jspecify.annotations.NullMarked;
