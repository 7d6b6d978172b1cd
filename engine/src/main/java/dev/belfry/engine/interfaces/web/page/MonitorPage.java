package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.ChartViews;
import dev.belfry.engine.alerting.daemon.view.MonitorView;
import dev.belfry.engine.alerting.daemon.view.OpenAlerts;
import dev.belfry.engine.alerting.daemon.view.Plans;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.daemon.view.Why;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One monitor, over its sources, instances and keys.
 *
 * @param summary null, as is the definition, for Belfry's own alerts and for a monitor that is not in force
 * @param alerts the most pressing
 * @param states of the open alerts among the keys, by id
 * @param timeline oldest first
 */
public record MonitorPage(
        String name,
        @Nullable MonitorView summary,
        @Nullable Definition definition,
        List<AlertView> alerts,
        int open,
        ChartData chart,
        @Nullable Diagram lineage,
        Paged<Trace> keys,
        Map<String, AlertView> states,
        List<Silence> silences,
        List<Why.Moment> timeline) {
    private static final int ALERTS = 10;
    private static final int KEYS = 20;
    private static final int MOMENTS = 30;

    public static MonitorPage of(Views views, ChartViews charts, Plans plans, String name, Frame frame) {

        if (!name.matches("[^*?\\p{Cc}]+")) {
            throw Refusal.notFound("no monitor has such a name");
        }
        List<Monitor> named = views.monitors().named(name);
        List<Why.Moment> timeline = views.timeline().of(Selector.of(name), MOMENTS);
        if (named.isEmpty() && timeline.isEmpty()) {
            views.visibility().requireKnown(name);
        }
        OpenAlerts open = views.open(name);
        List<AlertView> alerts = open.views(0, ALERTS);
        Paged<Trace> keys = Paged.traces(charts, name, open, frame, KEYS);
        Set<String> listed = keys.items().stream().map(Trace::id).collect(Collectors.toSet());
        Monitor first = named.isEmpty() ? null : named.get(0);
        return new MonitorPage(
                name,
                first == null ? null : views.summary(named),
                first == null ? null : Definition.of(views, named, plans),
                alerts,
                open.size(),
                ChartData.of(
                        first,
                        charted(charts, frame.param("q").isEmpty() ? alerts : List.of(), keys.items()),
                        views,
                        frame),
                Diagram.of(views, first, Key.EMPTY),
                keys,
                open.where(each -> listed.contains(each.alert().id())).views().stream()
                        .collect(Collectors.toMap(AlertView::id, alert -> alert)),
                views.silences(first == null ? new MonitorId(name, "", Key.EMPTY) : first.id(), Key.EMPTY),
                timeline);
    }

    public boolean isBreaching(Trace trace) {
        AlertView alert = states.get(trace.id());
        return alert != null && alert.state() != AlertView.State.RECOVERING;
    }

    private static List<Trace> charted(ChartViews charts, List<AlertView> alerts, List<Trace> listed) {
        Map<String, Trace> traces = new LinkedHashMap<>();
        Stream.concat(
                        alerts.stream().limit(ChartData.MOST_LINES).flatMap(alert -> charts.trace(alert.id()).stream()),
                        listed.stream())
                .forEach(trace -> traces.putIfAbsent(trace.id(), trace));
        return traces.values().stream().limit(ChartData.MOST_LINES).toList();
    }
}
