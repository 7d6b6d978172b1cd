/** Splits lines into cells of text. Each format is one {@link Layout}. */
@NullMarked
package dev.belfry.engine.querying.source.files.format;

import org.jspecify.annotations.NullMarked;
