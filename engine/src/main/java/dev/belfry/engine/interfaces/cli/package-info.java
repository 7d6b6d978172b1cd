/** The command line: it reads arguments, calls the engine and prints. */
@NullMarked
package dev.belfry.engine.interfaces.cli;

import org.jspecify.annotations.NullMarked;
