package dev.belfry.engine.querying.watch.table;

import dev.belfry.engine.querying.criteria.schema.Differences;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns, each set {@linkplain Differences#pack packed} so that a large warehouse takes little memory.
 *
 * @param definition the catalog's, when the columns were last read
 * @param found null while they are the accepted ones
 * @param changes the latest few, newest first
 */
public record TableColumns(
        @Nullable String definition,
        String accepted,
        @Nullable String found,
        List<Change> changes) {
    private static final int CHANGES_KEPT = 10;

    public record Change(Instant at, String text) {}

    static TableColumns first(@Nullable String definition, Map<String, String> columns) {
        return new TableColumns(definition, Differences.pack(columns), null, List.of());
    }

    TableColumns after(@Nullable String nextDefinition, Map<String, String> columns, Instant at) {
        String packed = Differences.pack(columns);
        if (packed.equals(Objects.requireNonNullElse(found, accepted))) {
            return new TableColumns(nextDefinition, accepted, found, changes);
        }
        String expected = Differences.pack(Differences.withAdded(Differences.unpack(accepted), columns));
        Change change = new Change(at, Differences.between(columns(), columns).describe());
        return new TableColumns(
                nextDefinition,
                expected,
                expected.equals(packed) ? null : packed,
                Stream.concat(Stream.of(change), changes.stream())
                        .limit(CHANGES_KEPT)
                        .toList());
    }

    /** As they are now. */
    public Map<String, String> columns() {
        return Differences.unpack(Objects.requireNonNullElse(found, accepted));
    }

    Differences differences() {
        return found == null ? Differences.NONE : Differences.between(Differences.unpack(accepted), columns());
    }

    Differences addedSince(TableColumns earlier) {
        return accepted.equals(earlier.accepted)
                ? Differences.NONE
                : Differences.between(Differences.unpack(earlier.accepted), Differences.unpack(accepted));
    }

    TableColumns accepting() {
        return new TableColumns(definition, Objects.requireNonNullElse(found, accepted), null, changes);
    }
}
