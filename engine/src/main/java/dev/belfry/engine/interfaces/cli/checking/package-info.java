/** The commands that check rules and try them out. None needs a daemon. */
@NullMarked
package dev.belfry.engine.interfaces.cli.checking;

import org.jspecify.annotations.NullMarked;
