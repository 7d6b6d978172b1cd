/** The commands for writing rules and trying them out. None needs a daemon. */
@NullMarked
package dev.belfry.engine.interfaces.cli.authoring;

import org.jspecify.annotations.NullMarked;
