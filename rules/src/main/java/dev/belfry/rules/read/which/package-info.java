/** Reads {@code which}, and makes the SQL that an author typed into finished SQL. */
@NullMarked
package dev.belfry.rules.read.which;

import org.jspecify.annotations.NullMarked;
