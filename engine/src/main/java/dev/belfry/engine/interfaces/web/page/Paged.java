package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.view.ChartViews;
import java.util.List;
import java.util.function.Function;

/**
 * One page of a long list.
 *
 * @param number counts from 1
 */
public record Paged<T>(List<T> items, int total, int number, int size) {
    public static final int ROWS = 50;

    public static <T> Paged<T> of(List<T> all, Frame frame, int size) {
        return of(all.size(), frame, size, skip -> all.subList(skip, Math.min(all.size(), skip + size)));
    }

    /** @param fetch gets how many to skip */
    static <T> Paged<T> of(int total, Frame frame, int size, Function<Integer, List<T>> fetch) {
        int number = (int) Math.min(frame.number("page", 1), Math.max(1, (total + size - 1) / size));
        return new Paged<>(fetch.apply((number - 1) * size), total, number, size);
    }

    static Paged<Trace> traces(ChartViews charts, String monitor, Frame frame, int size) {
        String text = frame.param("q");
        return of(charts.count(monitor, text), frame, size, skip -> charts.traces(monitor, text, skip, size));
    }

    <U> Paged<U> map(Function<T, U> change) {
        return new Paged<>(items.stream().map(change).toList(), total, number, size);
    }

    public int first() {
        return (number - 1) * size + 1;
    }

    public int last() {
        return Math.min(total, number * size);
    }
}
