/** What every command stands on: its context, its output and its exit code. */
@NullMarked
package dev.belfry.engine.interfaces.cli.frame;

import org.jspecify.annotations.NullMarked;
