/** A made-up company's pipelines, watched by the real daemon. */
@NullMarked
package dev.belfry.engine.interfaces.demo;

import org.jspecify.annotations.NullMarked;
