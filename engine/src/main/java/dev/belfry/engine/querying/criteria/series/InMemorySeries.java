package dev.belfry.engine.querying.criteria.series;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Series that last as long as one command or rule test. */
public final class InMemorySeries implements SeriesStore {
    private final Map<String, Map<Key, NavigableMap<Instant, Double>>> all = new HashMap<>();

    @Override
    public synchronized void put(String series, List<Point> points, Duration keep) {
        Map<Key, NavigableMap<Instant, Double>> keys = all.computeIfAbsent(series, unused -> new LinkedHashMap<>());
        for (Point point : points) {
            NavigableMap<Instant, Double> values = keys.computeIfAbsent(point.key(), unused -> new TreeMap<>());
            Instant at = point.at().truncatedTo(ChronoUnit.SECONDS);
            values.put(at, point.value());
            values.headMap(at.minus(keep)).clear();
        }
    }

    @Override
    public synchronized void read(String series, Span span, Consumer<Point> reader) {
        all.getOrDefault(series, Map.of()).keySet().forEach(key -> read(series, key, span, reader));
    }

    @Override
    public synchronized void read(String series, Key key, Span span, Consumer<Point> reader) {
        NavigableMap<Instant, Double> values =
                all.getOrDefault(series, Map.of()).getOrDefault(key, new TreeMap<>());
        (span.start() == null ? values : values.tailMap(span.start())).forEach((at, value) -> {
            if (span.contains(at)) {
                reader.accept(new Point(key, at, value));
            }
        });
    }
}
