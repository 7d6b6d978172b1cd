/** The commands that run the daemon and look after it. */
@NullMarked
package dev.belfry.engine.interfaces.cli.operating;

import org.jspecify.annotations.NullMarked;
