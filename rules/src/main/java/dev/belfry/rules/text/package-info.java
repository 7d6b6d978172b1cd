/** Small notations within a value: globs, variables and sizes. */
@NullMarked
package dev.belfry.rules.text;

import org.jspecify.annotations.NullMarked;
