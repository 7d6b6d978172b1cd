package dev.belfry.engine.alerting.daemon.chart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.engine.alerting.store.Results;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChartStoreTest {
    private static final MonitorId DEEP = new MonitorId("deep", "db", Key.EMPTY);
    private static final Key A = Key.of("name", "a");

    @TempDir
    Path home;

    @Test
    void valuesAreSeenBeforeTheyAreWrittenAndSurviveARestartOnceTheyAre() {
        try (var node = new TestNode(home, TestNode.DEEP)) {
            var chartStore = new ChartStore(node.engine());
            node.depths("a,5").minute();
            chartStore.flush(10);
            node.depths("a,50").minute();
            assertThat(traces(chartStore).get(0).points())
                    .extracting(Point::value)
                    .containsExactly(5.0, 50.0);

            chartStore.flush(10);
            List<Point> points =
                    new ChartStore(node.restart().engine()).trace(DEEP, A).points();

            assertThat(points).extracting(Point::breach).containsExactly(false, true);
            assertThat(points).extracting(Point::high).containsOnly(10.0);
        }
    }

    @Test
    void keysTakeTurnsToBeWritten() {
        try (var node = new TestNode(home, TestNode.DEEP)) {
            var chartStore = new ChartStore(node.engine());
            for (int turn = 1; turn <= 3; turn++) {
                node.depths("a,1", "b,1", "c,1").minute();
                chartStore.flush(1);
                assertThat(chartStore.keys("deep").size()).isEqualTo(turn);
            }
            assertThat(traces(chartStore))
                    .allSatisfy(trace -> assertThat(trace.points()).hasSize(3));
        }
    }

    @Test
    void aKeyThatIsNoLongerEvaluatedGoesWithTheRetention() {
        try (var node = new TestNode(home, new TestNode.World(), "retention: 7d\n", TestNode.DEEP)) {
            var chartStore = new ChartStore(node.engine());
            node.minute();
            chartStore.flush(10);
            chartStore.prune();
            assertThat(chartStore.keys("deep").size()).isOne();

            node.world().now = node.world().now.plus(Duration.ofDays(8));
            chartStore.prune();
            assertThat(chartStore.keys("deep").size()).isZero();
        }
    }

    @Test
    void manyKeysKeepFewPointsAndMakeLittleEvidence() {
        try (var node = new TestNode(home, TestNode.DEEP)) {
            Monitor monitor = node.engine().inForce().monitorIndex().get(DEEP);
            var made = new AtomicInteger();
            List<Verdict> verdicts = IntStream.range(0, 20_000)
                    .mapToObj(i -> new Verdict(
                            Key.of("name", "q" + i),
                            Verdict.Status.OK,
                            null,
                            BigDecimal.ONE,
                            () -> Evidence.of("made " + made.incrementAndGet())))
                    .toList();
            var pendingPoints = new PendingPoints();
            for (int round = 0; round < 60; round++) {
                pendingPoints.add(new Evaluation.Judged(
                        monitor, node.world().now.plusSeconds(10L * round), verdicts, "", Memory.EMPTY));
            }

            assertThat(made.get()).isLessThanOrEqualTo(8);
            assertThat(pendingPoints.take(Integer.MAX_VALUE))
                    .hasSize(20_000)
                    .allMatch(trace -> trace.points().size() <= 8);
        }
    }

    @Test
    void thinningBoundsATraceAndHidesNoBreach() {
        Instant start = Instant.parse("2026-01-01T00:00:00Z");
        Instant breach = start.plus(Duration.ofDays(40)).plusSeconds(610);
        Trace trace = Trace.of(DEEP, A, null, Stream.empty());
        Instant now = start;
        for (int hour = 0; hour < 100 * 24; hour++) {
            List<Point> fresh = new ArrayList<>();
            for (int round = 0; round < 360; round++, now = now.plusSeconds(10)) {
                fresh.add(new Point(
                        now.getEpochSecond(),
                        now.equals(breach) ? 99.0 : round % 7,
                        null,
                        10.0,
                        now.equals(breach),
                        null,
                        null));
            }
            trace = trace.plus(Trace.of(DEEP, A, null, fresh.stream())).thinned(now, Duration.ofDays(90), 0);
        }

        assertThat(trace.points())
                .hasSizeBetween(400, 500)
                .filteredOn(Point::breach)
                .extracting(Point::time)
                .containsExactly(breach);
        assertThat(trace.points().get(0).time()).isAfterOrEqualTo(now.minus(Duration.ofDays(90)));
    }

    private static List<Trace> traces(ChartStore store) {
        return store.traces(store.keys("deep").stream().map(Results.Listed::id).toList())
                .toList();
    }

    @Test
    void resultsThatWereStoredWithoutADefinitionAreTakenForThoseOfTheRuleInForce() {
        try (var node = new TestNode(home, TestNode.DEEP)) {
            String id = Alert.idOf(DEEP, A);
            List<Object> day = Arrays.asList(
                    node.world().now.minusSeconds(86_400).getEpochSecond(),
                    0.5,
                    0.95,
                    null,
                    true,
                    null,
                    List.of(1440, 720, 1));
            var released = Map.of("id", id, "monitor", "deep", "source", "db", "key", A, "points", List.of(day));
            new Results(node.engine().store().database())
                    .put(List.of(new Results.Row(id, "deep", "name=a db", null, 0, released)), node.world().now);
            var chartStore = new ChartStore(node.engine());
            node.depths("a,5").minute();
            chartStore.flush(10);

            assertThat(traces(chartStore).get(0).points())
                    .extracting(Point::minutes)
                    .containsExactly(new Point.Minutes(1440, 720, 1, false, null), null);
        }
    }
}
