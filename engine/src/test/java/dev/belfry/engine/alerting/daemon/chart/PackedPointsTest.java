package dev.belfry.engine.alerting.daemon.chart;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PackedPointsTest {
    private static final Duration STEP = Duration.ofSeconds(10);

    @Property(tries = 200, seed = "1")
    void holdsWhatAPlainListHolds(@ForAll long seed) {
        var random = new Random(seed);
        List<Point> packed = new PackedPoints(new HashMap<>());
        List<Point> plain = new ArrayList<>();
        for (long at = 0; at < 400; at += random.nextInt(15)) {
            var point = new Point(
                    at,
                    random.nextInt(5) == 0 ? null : random.nextGaussian(),
                    random.nextBoolean() ? null : -1.0,
                    (double) random.nextInt(3),
                    random.nextBoolean(),
                    random.nextBoolean() ? null : "LOW",
                    random.nextBoolean() ? null : new Point.Minutes(10, random.nextInt(10), 1, false, null));
            Trace.append(packed, point, STEP);
            Trace.append(plain, point, STEP);
        }
        assertThat(List.copyOf(packed)).isEqualTo(plain);
    }
}
