/** Finds the type of a column from its text. */
@NullMarked
package dev.belfry.engine.querying.source.files.typing;

import org.jspecify.annotations.NullMarked;
