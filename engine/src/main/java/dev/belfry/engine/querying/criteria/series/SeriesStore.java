package dev.belfry.engine.querying.criteria.series;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/**
 * Numbers that were observed and cannot be read from a table again. A series has a name and any number of keys, and
 * each key has at most one value in a second. Safe to call from many threads.
 */
public interface SeriesStore {
    /** @param at kept to the second */
    record Point(Key key, Instant at, double value) {}

    /**
     * Adds the points together. Each replaces any that its key has at that time.
     *
     * @param keep for how long after its time a point is needed; it is dropped some time after that
     */
    void put(String series, List<Point> points, Duration keep);

    /** Hands over the points in the span, each key's in time order. The reader must not call this store. */
    void read(String series, Span span, Consumer<Point> reader);

    /** The same, for one key. */
    void read(String series, Key key, Span span, Consumer<Point> reader);
}
