package dev.belfry.engine.querying.source.catalog;

import java.time.Instant;

/** An earlier write to a table, with the rows that it added and removed. */
public record Load(Instant at, long added, long removed) {}
