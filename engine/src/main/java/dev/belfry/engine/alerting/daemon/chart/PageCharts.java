package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.support.DaemonThreads;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.chart.Chart;
import dev.belfry.notifiers.chart.Charts;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Monitor;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Gives a page the chart of its worst alert, from the stored results. It never reads a source. */
public final class PageCharts implements Charts {
    private static final int MOST_POINTS = 120;
    private static final Duration PATIENCE = Duration.ofMillis(250);
    /** In a flood nobody looks at charts, and drawing them would slow the pages. */
    private static final int MOST_A_MINUTE = 20;

    private final Engine engine;
    private final ChartStore chartStore;
    private final Executor readers = Executors.newCachedThreadPool(new DaemonThreads("page-chart"));
    private final Duration patience;
    private long minute;
    private int madeThisMinute;

    public PageCharts(Engine engine, ChartStore chartStore) {
        this(engine, chartStore, PATIENCE);
    }

    /** @param patience how long the stored results may take to read */
    PageCharts(Engine engine, ChartStore chartStore, Duration patience) {
        this.patience = patience;
        this.engine = engine;
        this.chartStore = chartStore;
    }

    @Override
    public Optional<Chart> of(Notification notification) {
        Alert alert = worstOf(notification).orElse(null);
        Monitor monitor = alert == null ? null : engine.inForce().monitorIndex().get(alert.monitor());
        if (alert == null || monitor == null || monitor.what().matchesRows() || !hasRoom()) {
            return Optional.empty();
        }
        List<Point> stored = CompletableFuture.supplyAsync(
                        () -> chartStore.trace(alert.monitor(), alert.key()).points(), readers)
                .exceptionally(unreadable -> List.of())
                .completeOnTimeout(List.of(), patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        List<Chart.Point> points = points(stored, alert, monitor);
        String title = alert.monitor().name() + (alert.fullKey().isEmpty() ? "" : " [" + alert.fullKey() + "]");
        Chart.Unit unit = monitor.what().unit() == Criterion.Unit.SECONDS ? Chart.Unit.SECONDS : Chart.Unit.NUMBER;
        return points.size() < 2 ? Optional.empty() : Optional.of(new Chart(title, unit, monitor.timezone(), points));
    }

    private Optional<Alert> worstOf(Notification notification) {
        MonitorAlerts open = engine.alertState().alertsOf(notification.monitor());
        return open.incidents().stream()
                .filter(incident -> incident.id().equals(notification.incident()))
                .findFirst()
                .flatMap(incident ->
                        open.alerts().stream().filter(incident::carries).max(Comparator.comparing(Alert::severity)));
    }

    private static List<Chart.Point> points(List<Point> stored, Alert alert, Monitor monitor) {
        List<Chart.Point> points = new ArrayList<>();
        for (Point point : stored.subList(Math.max(0, stored.size() - MOST_POINTS), stored.size())) {
            Double value = point.value();
            if (value != null) {
                points.add(new Chart.Point(point.time(), value, point.low(), point.high(), point.breach()));
            }
        }
        // A page can be sent before the evaluation that caused it has reached the stored results.
        BigDecimal latest = alert.last().value();
        if (!points.isEmpty()
                && !points.get(points.size() - 1).breach()
                && latest != null
                && Double.isFinite(latest.doubleValue())) {
            Instant last = points.get(points.size() - 1).at();
            Duration per = monitor.what().per();
            Evidence.Band band = alert.last().evidence().band();
            Instant judged = alert.last().at();
            Instant at = per == null ? judged : last.plus(per);
            // With review, the alert may be about an earlier period, while the newest is stored and fine.
            if (per == null
                    ? at.isAfter(last)
                    : !at.plus(per).plus(monitor.which().lag()).isAfter(judged)) {
                points.add(new Chart.Point(at, latest.doubleValue(), band.low(), band.high(), true));
            }
        }
        return points;
    }

    private synchronized boolean hasRoom() {
        long now = engine.now().getEpochSecond() / 60;
        madeThisMinute = now == minute ? madeThisMinute + 1 : 1;
        minute = now;
        return madeThisMinute <= MOST_A_MINUTE;
    }
}
