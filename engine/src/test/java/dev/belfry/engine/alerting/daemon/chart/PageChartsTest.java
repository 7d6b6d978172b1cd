package dev.belfry.engine.alerting.daemon.chart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.notifiers.chart.Chart;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageChartsTest {
    @Test
    void aPageGetsItsKeysValuesAgainstTheLimitAndAFloodGetsFew(@TempDir Path home) {
        try (var node = new TestNode(home, TestNode.DEEP)) {
            var charts = new PageCharts(node.engine(), new ChartStore(node.engine()), Duration.ofMinutes(1));
            node.depths("a,3", "b,1").minute();
            node.depths("a,50", "b,1").minute();

            Chart chart = charts.of(node.last()).orElseThrow();

            assertThat(chart.title()).isEqualTo("deep [name=a]");
            assertThat(chart.points())
                    .containsExactly(
                            new Chart.Point(node.world().now.minusSeconds(60), 3, null, 10.0, false),
                            new Chart.Point(node.world().now, 50, null, 10.0, true));
            assertThat(IntStream.range(0, 100)
                            .filter(n -> charts.of(node.last()).isPresent()))
                    .hasSize(19);
        }
    }
}
