/** What a monitor needs to read at an instant, and the verdicts that it makes of the reading. No I/O and no clock. */
@NullMarked
package dev.belfry.engine.querying.criteria;

import org.jspecify.annotations.NullMarked;
