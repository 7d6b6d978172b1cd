/** When things run, and lengths of time as people write them. */
@NullMarked
package dev.belfry.rules.time;

import org.jspecify.annotations.NullMarked;
