/** The commands that talk to a running daemon. */
@NullMarked
package dev.belfry.engine.interfaces.cli.oncall;

import org.jspecify.annotations.NullMarked;
