/** Turns a folder of rule files into the model, or into the list of their mistakes. */
@NullMarked
package dev.belfry.rules.read;

import org.jspecify.annotations.NullMarked;
