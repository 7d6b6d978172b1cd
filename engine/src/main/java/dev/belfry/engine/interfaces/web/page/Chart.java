package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.daemon.chart.Point;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.store.StoredJson;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Criterion.Unit;
import dev.belfry.rules.model.Durations;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Values over time, as chart.js takes them. Times are seconds since the epoch.
 *
 * @param span which of the usual spans it shows
 * @param dots whether each value stands alone, as a predicate's matches do
 */
public record Chart(
        String span, long from, long to, Unit unit, boolean dots, List<Curve> lines, List<Stretch> incidents) {
    static final int MOST_LINES = 6;
    private static final int MOST_ENTRIES = 1_200;

    public record Curve(String label, List<Point> points) {}

    public record Stretch(long from, long to) {}

    static Chart of(@Nullable Monitor monitor, List<Trace> traces, Views views, Frame frame) {
        String span = frame.choice("span", Frame.SPANS, monitor == null ? "1d" : usualSpan(monitor));
        Instant from = frame.now().minus(Durations.parse(span));
        boolean manySources = traces.stream().map(Trace::source).distinct().count() > 1;
        List<Curve> lines = traces.stream()
                .map(trace -> new Curve(Show.label(trace.key(), trace.source(), manySources), trace.since(from)))
                .filter(line -> !line.points().isEmpty())
                .toList();
        List<Stretch> incidents = traces.stream()
                .flatMap(trace ->
                        incidents(views.timelineOfAlert(trace.id(), MOST_ENTRIES / traces.size()), frame.now())
                                .stream())
                .toList();
        return of(span, from, frame.now(), monitor == null ? null : monitor.what(), lines, incidents);
    }

    static Chart of(
            String span,
            Instant from,
            Instant to,
            @Nullable Criterion what,
            List<Curve> lines,
            List<Stretch> incidents) {
        boolean dots = what != null && what.matchesRows();
        return new Chart(
                span,
                from.getEpochSecond(),
                to.getEpochSecond(),
                what == null ? Unit.NUMBER : what.unit(),
                dots,
                lines,
                incidents);
    }

    public String show(@Nullable Double value) {
        if (value == null) {
            return "no value";
        }
        return switch (unit) {
            case NUMBER -> Show.number(value);
            case SECONDS -> Durations.format(Duration.ofSeconds(value.longValue()));
            case SHARE -> Show.percent(value);
        };
    }

    public String json() {
        return StoredJson.write(this);
    }

    /** Enough for a few dozen values. */
    private static String usualSpan(Monitor monitor) {
        Instant run = monitor.schedule().next(Instant.EPOCH);
        Duration per = monitor.what().per();
        Duration pace = per != null
                ? per.multipliedBy(2)
                : monitor.what().scoresDays()
                        ? Duration.ofDays(1)
                        : Duration.between(run, monitor.schedule().next(run));
        return Frame.SPANS.stream()
                .filter(span -> Durations.parse(span).compareTo(pace.multipliedBy(30)) >= 0)
                .findFirst()
                .orElse("90d");
    }

    private static List<Stretch> incidents(List<TimelineEntry> entries, Instant now) {
        List<Stretch> incidents = new ArrayList<>();
        Instant fired = null;
        for (TimelineEntry entry : entries) {
            if (entry.kind() == TimelineEntry.Kind.FIRED) {
                fired = entry.at();
            } else if (entry.kind() == TimelineEntry.Kind.RESOLVED && fired != null) {
                incidents.add(new Stretch(fired.getEpochSecond(), entry.at().getEpochSecond()));
                fired = null;
            }
        }
        if (fired != null) {
            incidents.add(new Stretch(fired.getEpochSecond(), now.getEpochSecond()));
        }
        return incidents;
    }
}
