/** Turns files into DuckDB tables, and keeps them up to date. */
@NullMarked
package dev.belfry.engine.querying.source.files;

import org.jspecify.annotations.NullMarked;
