package dev.belfry.engine.querying.criteria.rhythm;

import dev.belfry.rules.model.Key;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One key at the instant of an evaluation: its newest row, and when the next is due. */
record Standing(Key key, @Nullable Instant last, Rhythm.@Nullable Due due) {}
