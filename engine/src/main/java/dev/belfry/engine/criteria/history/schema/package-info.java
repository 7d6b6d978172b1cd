/** The criterion on a table's columns. */
@NullMarked
package dev.belfry.engine.criteria.history.schema;

import org.jspecify.annotations.NullMarked;
