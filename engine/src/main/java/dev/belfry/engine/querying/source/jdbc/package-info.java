/** A source over a pool of JDBC connections. */
@NullMarked
package dev.belfry.engine.querying.source.jdbc;

import org.jspecify.annotations.NullMarked;
