/** Recognises a file after it has grown, moved or been compressed, and reads what is new in it. */
@NullMarked
package dev.belfry.engine.querying.source.files.follow;

import org.jspecify.annotations.NullMarked;
