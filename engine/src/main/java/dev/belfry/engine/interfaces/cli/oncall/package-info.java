/** The commands for looking at the running daemon's alerts and answering them. */
@NullMarked
package dev.belfry.engine.interfaces.cli.oncall;

import org.jspecify.annotations.NullMarked;
