package dev.belfry.engine.querying.source.catalog;

import java.time.Instant;

/** An earlier write to a table, and the rows that it added. */
public record Load(Instant at, long rows) {}
