/** A source over BigQuery's REST API. */
@NullMarked
package dev.belfry.engine.querying.source.bigquery;

import org.jspecify.annotations.NullMarked;
