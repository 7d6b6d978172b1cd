/** How a command reaches the running daemon, and as whom. */
@NullMarked
package dev.belfry.engine.interfaces.cli.client;

import org.jspecify.annotations.NullMarked;
