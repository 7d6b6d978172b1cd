/** Finds the files of a table, on disk or on S3, and reads what their names say. */
@NullMarked
package dev.belfry.engine.querying.source.files.listing;

import org.jspecify.annotations.NullMarked;
