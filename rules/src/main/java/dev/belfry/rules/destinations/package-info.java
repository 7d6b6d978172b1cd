/** One file for each type of destination: its settings, its keys, and whom it reaches. */
@NullMarked
package dev.belfry.rules.destinations;

import org.jspecify.annotations.NullMarked;
