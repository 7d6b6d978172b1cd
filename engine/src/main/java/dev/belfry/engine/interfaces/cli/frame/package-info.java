/** What every command uses: its context, its output and its exit code. */
@NullMarked
package dev.belfry.engine.interfaces.cli.frame;

import org.jspecify.annotations.NullMarked;
