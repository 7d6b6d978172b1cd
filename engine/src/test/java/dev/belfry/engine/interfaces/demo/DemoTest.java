package dev.belfry.engine.interfaces.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.chart.Point;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.delivery.Destinations;
import dev.belfry.engine.alerting.store.Results;
import dev.belfry.engine.querying.cost.CostReport;
import dev.belfry.rules.read.RuleFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemoTest {
    private Instant now;

    @ParameterizedTest
    @ValueSource(strings = {"2026-03-01T00:00:20Z", "2026-07-15T13:59:50Z"})
    void wheneverItStartsItHasAPastAndThenAlertsThatFireAndResolve(Instant start) throws IOException {
        now = start;
        Path home;
        try (var demo = new Demo(start)) {
            home = demo.config().home();
            demo.livePast(start);
            try (var engine = new Engine(demo.config(), () -> now, Destinations::open, Engine.Workers.INLINE)) {
                demo.log(now);
                engine.load(RuleFiles.scan(demo.config().rules()));
                assertHasAPast(engine);

                assertThat(firstSeconds(demo, engine))
                        .anyMatch(line -> line.matches(".*FIRING +queue-backed-up \\[queue=orders].*-> data-oncall"))
                        .anyMatch(line -> line.matches(".*RESOLVED +queue-backed-up \\[queue=orders].*"));
            }
        }
        assertThat(home).doesNotExist();
    }

    private static void assertHasAPast(Engine engine) {
        var chartStore = new ChartStore(engine);
        var views = Views.of(engine, Caller.OPERATOR);
        assertThat(views.status().anyBroken()).isFalse();
        assertThat(views.alerts(Selector.of("*")))
                .extracting(AlertView::monitor)
                .contains("load-late", "load-failed", "load-slow", "vendor-file-missing-or-low", "orders-unusual");
        assertThat(views.alerts(Selector.of("every-table")))
                .extracting(alert -> alert.key().toString())
                .containsExactlyInAnyOrder(
                        "table=landing.clicks, check=freshness", "table=landing.fx_rates, check=schema");
        assertThat(chartStore.traces(chartStore.keys("pipelines-fresh").stream()
                        .filter(key -> key.label().contains("initech"))
                        .map(Results.Listed::id)
                        .toList()))
                .flatMap(Trace::points)
                .anyMatch(Point::breach);
        Instant now = engine.now();
        assertThat(views.review(null, now.minus(Duration.ofDays(7)), now, ZoneOffset.UTC)
                        .monitors())
                .anyMatch(monitor -> monitor.name().equals("api-slow")
                        && monitor.figures().falseAlarms() > 1
                        && monitor.figures().real() == 1);
        assertThat(chartStore
                        .costs()
                        .seenBy(engine.visibility(Caller.OPERATOR))
                        .get(0)
                        .report()
                        .groups()
                        .get(0)
                        .relativeCost())
                .isGreaterThan(CostReport.HIGH);
    }

    private List<String> firstSeconds(Demo demo, Engine engine) throws IOException {
        var ticker = new Ticker(Views.of(engine, Caller.OPERATOR));
        List<String> lines = new ArrayList<>();
        for (int second = 0; second < 12; second++) {
            now = now.plusSeconds(1);
            demo.log(now);
            engine.inForce().slots().stream()
                    .filter(slot -> slot.schedule().latest(now).equals(now))
                    .forEach(slot -> engine.run(slot, now));
            engine.sender().deliverDue();
            lines.addAll(ticker.news());
        }
        return lines;
    }
}
