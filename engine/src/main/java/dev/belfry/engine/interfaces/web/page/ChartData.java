package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.daemon.chart.Point;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Criterion.Unit;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Values over time, as chart.js takes them. Times are seconds since the epoch.
 *
 * @param span which of the usual spans it shows; empty if it has times of its own
 * @param dots whether each value stands alone, as a predicate's matches do
 * @param limits those of the rule, where it has one for each of several severities
 */
public record ChartData(
        String span,
        long from,
        long to,
        Unit unit,
        boolean dots,
        List<Curve> lines,
        List<Stretch> incidents,
        List<Limit> limits) {
    static final int MOST_LINES = 6;
    private static final int MOST_ENTRIES = 1_200;

    public record Curve(String label, List<Point> points) {}

    public record Stretch(long from, long to) {}

    public record Limit(String label, double value, boolean critical) {}

    static ChartData of(@Nullable Monitor monitor, List<Trace> traces, Views views, Frame frame) {
        String span = frame.choice("span", Frame.SPANS, monitor == null ? "1d" : usualSpan(monitor));
        long now = frame.now().getEpochSecond();
        Instant to = Instant.ofEpochSecond(Math.min(now, frame.number("to", now)));
        long usualStart = to.minus(Durations.parse(span)).getEpochSecond();
        Instant from = Instant.ofEpochSecond(Math.min(to.getEpochSecond() - 1, frame.number("from", usualStart)));
        boolean manySources = traces.stream().map(Trace::source).distinct().count() > 1;
        List<Curve> lines = traces.stream()
                .map(trace -> new Curve(
                        Show.label(trace.key(), trace.source(), manySources),
                        trace.since(from).stream()
                                .filter(point -> point.at() <= to.getEpochSecond())
                                .toList()))
                .filter(line -> !line.points().isEmpty())
                .toList();
        List<Stretch> incidents = traces.stream()
                .flatMap(trace ->
                        incidents(views.timeline().ofAlert(trace.id(), MOST_ENTRIES / traces.size()), frame.now())
                                .stream())
                .toList();
        return of(
                        frame.param("from").isEmpty() && frame.param("to").isEmpty() ? span : "",
                        from,
                        to,
                        monitor == null ? null : monitor.what(),
                        lines,
                        incidents)
                .withLimitsIf(sharesCriterion(traces, views, monitor));
    }

    public static ChartData of(
            String span,
            Instant from,
            Instant to,
            @Nullable Criterion what,
            List<Curve> lines,
            List<Stretch> incidents) {
        boolean dots = what != null && what.matchesRows();
        return new ChartData(
                span,
                from.getEpochSecond(),
                to.getEpochSecond(),
                what == null ? Unit.NUMBER : what.unit(),
                dots,
                lines,
                incidents,
                what == null || what.severities().size() < 2 ? List.of() : limits(what));
    }

    /** The rows of a {@code for_each} may each give other limits. */
    private static boolean sharesCriterion(List<Trace> traces, Views views, @Nullable Monitor monitor) {
        return monitor != null
                && views.monitors().named(monitor.name()).stream()
                        .filter(each -> traces.stream()
                                .anyMatch(trace -> trace.source().equals(each.source())
                                        && trace.key().includes(each.id().instance())))
                        .allMatch(each -> each.what().equals(monitor.what()));
    }

    ChartData withLimitsIf(boolean shared) {
        return shared ? this : new ChartData(span, from, to, unit, dots, lines, incidents, List.of());
    }

    private static List<Limit> limits(Criterion what) {
        return what.fixedLimits().stream()
                .flatMap(limits -> limits.bySeverity().entrySet().stream())
                .map(limit -> new Limit(
                        Show.sentence(limit.getKey() + " limit"),
                        limit.getValue().doubleValue(),
                        limit.getKey() == Severity.CRITICAL))
                .toList();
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
