/** The criterion on a table's columns. */
@NullMarked
package dev.belfry.engine.querying.criteria.schema;

import org.jspecify.annotations.NullMarked;
