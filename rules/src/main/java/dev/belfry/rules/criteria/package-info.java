/** One file for each kind of {@code what}: its record, its keys and how they are read. */
@NullMarked
package dev.belfry.rules.criteria;

import org.jspecify.annotations.NullMarked;
