/** Keeps the rows of text tables in DuckDB, with the position in each file that they came from. */
@NullMarked
package dev.belfry.engine.querying.source.files.store;

import org.jspecify.annotations.NullMarked;
