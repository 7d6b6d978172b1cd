/** Gives the bytes of an open file, gzipped or not, and splits them into lines. */
@NullMarked
package dev.belfry.engine.querying.source.files.text;

import org.jspecify.annotations.NullMarked;
