package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.chart.Point;
import dev.belfry.engine.alerting.replay.Outcome;
import dev.belfry.rules.model.Key;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Collectors;

/** A backtest of some monitors. */
public record BacktestPage(Outcome outcome) {
    public static final int MOST_CHARTS = 10;
    public static final int MOST_INCIDENTS = 20;

    /** The keys that fired come first. */
    public Chart chart(String name) {
        Outcome own = outcome.of(name);
        Set<Key> fired = own.incidents().stream().map(Outcome.Firing::key).collect(Collectors.toSet());
        boolean manySources =
                own.series().stream().map(Outcome.Series::source).distinct().count() > 1;
        return Chart.of(
                "",
                own.from(),
                own.to(),
                own.series().isEmpty() ? null : own.series().get(0).what(),
                own.series().stream()
                        .sorted(Comparator.comparing(series -> !fired.contains(series.key())))
                        .limit(Chart.MOST_LINES)
                        .map(series -> new Chart.Curve(
                                Show.label(series.key(), series.source(), manySources),
                                series.points().stream()
                                        .map(BacktestPage::point)
                                        .toList()))
                        .toList(),
                own.incidents().stream()
                        .limit(1_000)
                        .map(incident -> new Chart.Stretch(
                                incident.opened().getEpochSecond(),
                                own.endOf(incident).getEpochSecond()))
                        .toList());
    }

    /** Of a stretch's values, the one nearest to a limit. */
    private static Point point(Outcome.Point stretch) {
        Double low = stretch.band().low();
        Double high = stretch.band().high();
        boolean under = low != null && stretch.least().doubleValue() < low;
        boolean over = high != null && stretch.most().doubleValue() > high;
        double value = under || high == null
                ? stretch.least().doubleValue()
                : stretch.most().doubleValue();
        return new Point(stretch.at().getEpochSecond(), value, low, high, under || over, null, null);
    }
}
