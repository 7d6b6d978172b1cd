package dev.belfry.engine.alerting.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.series.InMemorySeries;
import dev.belfry.engine.querying.criteria.series.SeriesStore;
import dev.belfry.engine.querying.criteria.series.SeriesStore.Point;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StoredSeriesTest {
    private static final Instant START = Instant.parse("2026-03-02T10:00:00Z");
    private static final Duration YEAR = Duration.ofDays(365);
    private static final List<Key> KEYS =
            List.of(Key.EMPTY, Key.of("table", null), Key.of("table", "a"), Key.of("table", "Z\0" + "é".repeat(5_000)));

    @TempDir
    Path home;

    @ParameterizedTest
    @EnumSource
    void pointsInAnyOrderAreReadBackAfterARestartAsFromMemory(TestState kind) {
        Config.State state = kind.fresh(home);
        SeriesStore memory = new InMemorySeries();
        Random random = new Random(1);
        try (StateDatabase database = StateDatabase.open(state)) {
            for (int round = 0; round < 10; round++) {
                List<Point> points = Stream.generate(() -> new Point(
                                KEYS.get(random.nextInt(KEYS.size())),
                                START.plusSeconds(random.nextInt(60) * 43_201L),
                                random.nextInt(9) == 0 ? Double.NaN : random.nextGaussian()))
                        .limit(30)
                        .toList();
                String series = round % 3 == 0 ? "other" : "rows";
                memory.put(series, points, YEAR);
                new StoredSeries(database).put(series, points, YEAR);
            }
        }
        try (StateDatabase database = StateDatabase.open(state)) {
            SeriesStore stored = new StoredSeries(database);
            for (Span span : List.of(Span.ALL, new Span(START.plusSeconds(43_201), START.plusSeconds(20 * 43_201)))) {
                assertThat(all(stored, "rows", span))
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(all(memory, "rows", span));
                for (Key key : KEYS) {
                    assertThat(ofKey(stored, key, span)).isEqualTo(ofKey(memory, key, span));
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPointIsKeptForTheLongestTimeThatWasAskedAndThenDropped(TestState kind) {
        try (StateDatabase database = StateDatabase.open(kind.fresh(home))) {
            var stored = new StoredSeries(database);
            List<Point> point = List.of(new Point(Key.EMPTY, START, 1));
            stored.put("rows", point, Duration.ofDays(30));
            stored.put("rows", point, Duration.ofDays(1));

            stored.prune(START.plus(Duration.ofDays(30)));
            assertThat(all(stored, "rows", Span.ALL)).isEqualTo(point);
            stored.prune(START.plus(Duration.ofDays(38)));
            assertThat(all(stored, "rows", Span.ALL)).isEmpty();
            assertThat(ofKey(stored, Key.EMPTY, Span.ALL)).isEmpty();
        }
    }

    private static List<Point> all(SeriesStore store, String series, Span span) {
        List<Point> points = new ArrayList<>();
        store.read(series, span, points::add);
        return points;
    }

    private static List<Point> ofKey(SeriesStore store, Key key, Span span) {
        List<Point> points = new ArrayList<>();
        store.read("rows", key, span, points::add);
        return points;
    }
}
