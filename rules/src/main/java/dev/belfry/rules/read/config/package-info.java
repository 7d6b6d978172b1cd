/** Reads {@code belfry.yaml}, and says whom it lets a rule tell. */
@NullMarked
package dev.belfry.rules.read.config;

import org.jspecify.annotations.NullMarked;
