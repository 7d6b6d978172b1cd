/** Gathers a monitor's keys from its own, its template's or pack's, and its file's defaults. */
@NullMarked
package dev.belfry.rules.read.template;

import org.jspecify.annotations.NullMarked;
