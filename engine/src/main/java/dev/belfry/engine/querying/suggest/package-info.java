/** Reads a table's recent history and writes the monitors that it supports. */
@NullMarked
package dev.belfry.engine.querying.suggest;

import org.jspecify.annotations.NullMarked;
