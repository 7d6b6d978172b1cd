package dev.belfry.engine.interfaces.web.page.figures;

import dev.belfry.engine.alerting.daemon.chart.Point;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.ChartViews;
import dev.belfry.engine.alerting.daemon.view.OpenAlerts;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.interfaces.web.page.Frame;
import dev.belfry.engine.interfaces.web.page.Links;
import dev.belfry.engine.interfaces.web.page.Paged;
import dev.belfry.engine.interfaces.web.page.Show;
import dev.belfry.rules.criteria.Baseline;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Each period of one baseline monitor, with its grade.
 *
 * @param alerts the most pressing of the open ones that match the search
 */
public record VolumePage(Choice<Baseline> choice, List<AlertView> alerts, int open, Paged<Bars> keys) {
    private static final int KEYS = 12;
    private static final int PERIODS = 60;
    private static final int ALERTS = 5;
    private static final Map<String, String> MARKS = Map.of("missing", "×", "flag", "!", "low", "▾", "high", "▴");
    private static final DateTimeFormatter HOUR = DateTimeFormatter.ofPattern("MMM d, HH:mm", Locale.ENGLISH);

    /**
     * @param slot its place from the left, which leaves room for periods that were not judged
     * @param grade in lower case; "ungraded" while there is too little history
     */
    public record Bar(
            int slot, String period, double value, @Nullable Double mean, String grade) {
        public boolean isBad() {
            return grade.equals("missing") || grade.equals("flag");
        }

        /** So that colour is not the only sign. */
        public String mark() {
            return MARKS.getOrDefault(grade, "");
        }

        public String words() {
            return period + ": " + (grade.equals("missing") ? "no rows" : Show.number(value) + ", " + grade)
                    + (mean == null ? "" : " (mean " + Show.number(mean) + ")");
        }
    }

    /**
     * @param top the value at the top of the drawing
     * @param earlierBad how many stored periods before the bars are missing or flagged
     */
    public record Bars(String label, String link, List<Bar> bars, double top, long earlierBad, boolean alerting) {
        public String x(double slot) {
            return Show.length(slot / PERIODS);
        }

        /** As a share of the drawing, whose top is left free for the marks. */
        public double height(double value) {
            return top <= 0 ? 0 : 0.86 * value / top;
        }

        public Bar last() {
            return bars.get(bars.size() - 1);
        }
    }

    /** Empty if the caller has no monitor with a baseline. */
    public static Optional<VolumePage> of(Views views, ChartViews charts, Frame frame) {
        return Choice.of(views, Baseline.class, frame).map(choice -> of(choice, views, charts, frame));
    }

    private static VolumePage of(Choice<Baseline> choice, Views views, ChartViews charts, Frame frame) {
        Monitor monitor = choice.monitor();
        OpenAlerts open = views.open(monitor.name());
        Set<String> alerting = open.ids();
        OpenAlerts matching = open.where(frame.search()::matches);
        return new VolumePage(
                choice,
                matching.views(0, ALERTS),
                matching.size(),
                Paged.traces(charts, monitor.name(), open, frame, KEYS)
                        .map(trace -> bars(
                                trace,
                                charts.monitorOf(trace).orElse(monitor),
                                choice,
                                alerting.contains(trace.id()))));
    }

    private static Bars bars(Trace trace, Monitor monitor, Choice<Baseline> choice, boolean alerting) {
        Duration per = Objects.requireNonNull(monitor.what().per());
        long newest = trace.points().stream().mapToLong(Point::at).max().orElse(0);
        List<Bar> bars = new ArrayList<>();
        long earlierBad = 0;
        for (Point point : trace.points()) {
            long back = Math.round((double) (newest - point.at()) / per.toSeconds());
            if (back < PERIODS) {
                ZonedDateTime start = point.time().atZone(monitor.timezone());
                bars.add(new Bar(
                        PERIODS - 1 - (int) back,
                        per.toDays() > 0 ? Show.day(start.toLocalDate()) : HOUR.format(start),
                        Objects.requireNonNullElse(point.value(), 0.0),
                        monitor.what().meanWithin(point.low(), point.high()),
                        Objects.requireNonNullElse(point.grade(), "ungraded").toLowerCase(Locale.ROOT)));
            } else if (point.isMissingOrFlagged()) {
                earlierBad++;
            }
        }
        double top = bars.stream()
                .mapToDouble(bar -> Math.max(bar.value(), Objects.requireNonNullElse(bar.mean(), 0.0)))
                .max()
                .orElse(0);
        return new Bars(choice.label(trace), Links.alert(trace.monitor(), trace.id()), bars, top, earlierBad, alerting);
    }
}
