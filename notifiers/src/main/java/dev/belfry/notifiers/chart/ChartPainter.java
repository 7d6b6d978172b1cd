package dev.belfry.notifiers.chart;

import dev.belfry.notifiers.chart.Chart.Point;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Draws a chart: the area of fine values, the axes, the line, and a dot for each breach. */
final class ChartPainter {
    static final int FINE = 0xE6F6EA;
    static final int BREACH = 0xCF222E;

    private static final int LIMIT = 0x4AA564;
    private static final int GRID = 0xD8DEE4;
    private static final int LABEL = 0x57606A;
    private static final int VALUE = 0x0969DA;

    private static final int WIDTH = 960;
    private static final int HEIGHT = 360;
    private static final int MARGIN = 20;
    private static final int RIGHT = WIDTH - MARGIN;
    private static final int BOTTOM = HEIGHT - 48;
    private static final int TIME_LABELS = 4;

    private final Canvas canvas = new Canvas(WIDTH, HEIGHT);
    private final List<Point> points;
    private final ZoneId zone;
    private final ValueAxis axis;
    private final double left;
    private final Instant from;
    private final Duration span;

    ChartPainter(Chart chart) {
        this.points = chart.points();
        this.zone = chart.zone();
        this.axis = ValueAxis.of(chart);
        this.left = MARGIN
                + axis.ticks().stream()
                        .mapToDouble(tick -> Labels.width(tick.label()))
                        .max()
                        .orElse(0);
        this.from = points.get(0).at();
        this.span = Duration.between(from, points.get(points.size() - 1).at());
    }

    Canvas paint() {
        for (int i = 0; i < points.size(); i++) {
            paintLimits(i);
        }
        for (ValueAxis.Tick tick : axis.ticks()) {
            double y = y(tick.value());
            canvas.fill(left, y, RIGHT, y + 1, GRID);
            Labels.write(canvas, tick.label(), left - 8 - Labels.width(tick.label()), y - Labels.HEIGHT / 2, LABEL);
        }
        paintTimes();
        for (int i = 1; i < points.size(); i++) {
            canvas.line(
                    x(i - 1),
                    y(points.get(i - 1).value()),
                    x(i),
                    y(points.get(i).value()),
                    3,
                    VALUE);
        }
        for (int i = 0; i < points.size(); i++) {
            if (points.get(i).breach()) {
                double y = y(points.get(i).value());
                canvas.line(x(i), y, x(i), y, 10, BREACH);
            }
        }
        return canvas;
    }

    /** A point's limits hold from halfway to the point before it until halfway to the next. */
    private void paintLimits(int index) {
        Double low = points.get(index).low();
        Double high = points.get(index).high();
        if (low == null && high == null) {
            return;
        }
        double start = (x(Math.max(0, index - 1)) + x(index)) / 2;
        double end = (x(index) + x(Math.min(points.size() - 1, index + 1))) / 2;
        canvas.fill(start, high == null ? MARGIN : y(high), end, low == null ? BOTTOM : y(low), FINE);
        Stream.of(low, high)
                .filter(Objects::nonNull)
                .forEach(limit -> canvas.fill(start, y(limit) - 1, end, y(limit) + 1, LIMIT));
    }

    private void paintTimes() {
        String pattern = span.toDays() >= 7
                ? "uuuu-MM-dd"
                : span.toHours() >= 12 ? "MM-dd HH:mm" : span.toMinutes() >= 10 ? "HH:mm" : "HH:mm:ss";
        var format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(zone);
        for (int i = 0; i < TIME_LABELS; i++) {
            String label = format.format(from.plus(span.multipliedBy(i).dividedBy(TIME_LABELS - 1)));
            double share = (double) i / (TIME_LABELS - 1);
            double x = left + share * (RIGHT - left);
            canvas.fill(x - 1, BOTTOM, x + 1, BOTTOM + 8, GRID);
            double width = Labels.width(label);
            Labels.write(canvas, label, Math.max(4, Math.min(x - width / 2, WIDTH - 4 - width)), BOTTOM + 18, LABEL);
        }
    }

    private double x(int index) {
        double elapsed = (double) Duration.between(from, points.get(index).at()).toMillis();
        return left + (RIGHT - left) * elapsed / Math.max(1, span.toMillis());
    }

    private double y(double value) {
        return BOTTOM - (BOTTOM - MARGIN) * axis.share(value);
    }
}
