/** The commands that write a configuration, rules or a schema for the user. */
@NullMarked
package dev.belfry.engine.interfaces.cli.generating;

import org.jspecify.annotations.NullMarked;
