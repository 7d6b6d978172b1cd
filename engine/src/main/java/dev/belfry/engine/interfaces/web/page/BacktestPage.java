package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.chart.Point;
import dev.belfry.engine.alerting.replay.Outcome;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Recipient;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A backtest of some monitors.
 *
 * @param before that of the rules in force which they would replace, if there are any
 */
public record BacktestPage(Outcome outcome, @Nullable Outcome before) {
    public static final int MOST_CHARTS = 10;
    public static final int MOST_INCIDENTS = 20;

    /** The most severe, and then the newest. */
    public List<Outcome.Firing> incidents(String name) {
        return outcome.of(name).incidents().stream()
                .sorted(Comparator.comparing(Outcome.Firing::severity)
                        .thenComparing(Outcome.Firing::opened)
                        .reversed())
                .limit(MOST_INCIDENTS)
                .toList();
    }

    /** Whoever hears of the monitor, before or after. */
    public List<Recipient> recipients(String name) {
        return Stream.concat(Stream.of(outcome), Stream.ofNullable(before))
                .flatMap(each -> each.of(name).messages().stream())
                .map(Outcome.Messages::to)
                .distinct()
                .toList();
    }

    public String pages(String name, Recipient to) {
        ToLongFunction<Outcome> pages = own -> own.messages().stream()
                .filter(sent -> sent.to().equals(to))
                .mapToLong(Outcome.Messages::pages)
                .sum();
        return formerly(name, own -> Show.number((double) pages.applyAsLong(own)))
                + Words.count(pages.applyAsLong(outcome.of(name)), "page");
    }

    /** "12 → 3", or for a new monitor "3". */
    public String change(String name, Function<Outcome, String> figure) {
        return formerly(name, figure) + figure.apply(outcome.of(name));
    }

    private String formerly(String name, Function<Outcome, String> figure) {
        return before == null || !before.monitors().contains(name) ? "" : figure.apply(before.of(name)) + " → ";
    }

    /** The keys that fired come first, in the order of their incidents. */
    public ChartData chart(String name) {
        Outcome own = outcome.of(name);
        List<Key> fired = incidents(name).stream().map(Outcome.Firing::key).toList();
        boolean manySources =
                own.series().stream().map(Outcome.Series::source).distinct().count() > 1;
        return ChartData.of(
                        "",
                        own.from(),
                        own.to(),
                        own.series().isEmpty() ? null : own.series().get(0).what(),
                        own.series().stream()
                                .sorted(Comparator.comparing(series ->
                                        fired.contains(series.key()) ? fired.indexOf(series.key()) : fired.size()))
                                .limit(ChartData.MOST_LINES)
                                .map(series -> new ChartData.Curve(
                                        Show.label(series.key(), series.source(), manySources),
                                        series.points().stream()
                                                .map(BacktestPage::point)
                                                .toList()))
                                .toList(),
                        own.incidents().stream()
                                .limit(1_000)
                                .map(incident -> new ChartData.Stretch(
                                        incident.opened().getEpochSecond(),
                                        own.endOf(incident).getEpochSecond()))
                                .toList())
                .withLimitsIf(own.series().stream()
                                .map(Outcome.Series::what)
                                .distinct()
                                .count()
                        == 1);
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
