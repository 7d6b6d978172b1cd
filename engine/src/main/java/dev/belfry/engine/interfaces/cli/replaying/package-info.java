/** The commands that replay a monitor's past. */
@NullMarked
package dev.belfry.engine.interfaces.cli.replaying;

import org.jspecify.annotations.NullMarked;
