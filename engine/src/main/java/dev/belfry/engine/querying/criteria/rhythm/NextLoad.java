package dev.belfry.engine.querying.criteria.rhythm;

import dev.belfry.rules.model.Key;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When a key's next load is due, given its newest row. Either is null if it is not known. */
record NextLoad(Key key, @Nullable Instant last, Rhythm.@Nullable Due due) {}
