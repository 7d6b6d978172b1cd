/** Reads the keys of one monitor or report. */
@NullMarked
package dev.belfry.rules.read.rule;

import org.jspecify.annotations.NullMarked;
