/** The commands that print figures from a source's history. None needs a daemon. */
@NullMarked
package dev.belfry.engine.interfaces.cli.reporting;

import org.jspecify.annotations.NullMarked;
