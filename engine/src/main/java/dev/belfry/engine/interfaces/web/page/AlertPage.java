package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Mute;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.notice.AuthorText;
import dev.belfry.engine.alerting.daemon.chart.Point;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.ChartViews;
import dev.belfry.engine.alerting.daemon.view.DeliveryView;
import dev.belfry.engine.alerting.daemon.view.MonitorKey;
import dev.belfry.engine.alerting.daemon.view.Plans;
import dev.belfry.engine.alerting.daemon.view.TimelineView;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.daemon.view.Why;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Wording;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One key of one monitor: where a notification's link leads.
 *
 * @param view null while no alert is open
 * @param failures why its monitor cannot be evaluated just now, which leaves the alert as it was
 * @param timeline oldest first
 */
public record AlertPage(
        MonitorKey subject,
        @Nullable AlertView view,
        Evidence evidence,
        AuthorText notes,
        @Nullable Definition definition,
        boolean forgettable,
        List<String> failures,
        List<DeliveryView> failing,
        @Nullable Point latest,
        ChartData chart,
        @Nullable Diagram lineage,

        List<Silence> silences,
        List<Why.Moment> timeline) {
    private static final int MOMENTS = 60;

    public static AlertPage of(Views views, ChartViews charts, Plans plans, String name, String id, Frame frame) {

        MonitorKey subject = MonitorKey.find(views, charts, name, id);
        Monitor monitor = subject.monitorIn(views.monitors()).orElse(null);
        Wording wording = monitor == null ? Wording.NONE : monitor.wording();
        Alert open = subject.open();
        Evidence evidence = open == null ? Evidence.of("") : open.last().evidence();
        Optional<Trace> trace = open == null ? charts.trace(id) : Optional.of(charts.trace(open));
        TimelineView timeline = views.timeline();
        return new AlertPage(
                subject,
                views.open(name).withId(id).views().stream().findFirst().orElse(null),
                evidence,
                AuthorText.of(wording, subject.key(), evidence),
                monitor == null ? null : Definition.of(views, List.of(monitor), plans),
                monitor != null && monitor.remembersKeys(),
                monitor == null ? List.of() : views.summary(List.of(monitor)).failures(),
                open == null ? List.of() : views.failing(open),
                trace.flatMap(Trace::latest).orElse(null),
                ChartData.of(monitor, trace.stream().toList(), views, frame),
                Diagram.of(views, monitor, subject.key()),
                views.silences(
                        monitor == null ? new MonitorId(name, subject.source(), Key.EMPTY) : monitor.id(),
                        subject.key()),
                timeline.moments(timeline.ofAlert(id, MOMENTS)));
    }

    /** Who knows of it, and why not. */
    public String standing(Frame frame) {
        Alert alert = subject.open();
        Lifecycle lifecycle =
                definition == null ? Lifecycle.DEFAULT : definition.monitor().lifecycle();
        if (view == null || alert == null) {
            return "";
        }
        return view.toldInWords()
                + switch (view.state()) {
                    case FIRING -> " Nobody has acknowledged it.";
                    case PENDING ->
                        " It fires if the breach lasts until "
                                + frame.exact(alert.since().plus(lifecycle.pendingFor())) + ".";
                    case MUTED -> " It is muted" + until(alert.hold().mute(), frame) + ": " + view.muted() + ".";
                    case ACKNOWLEDGED -> "";
                    case RECOVERING ->
                        " The breach has gone, and it stays open until "
                                + (lifecycle.until() == Lifecycle.Until.ACKNOWLEDGED
                                        ? "someone acknowledges it"
                                        : frame.exact(Objects.requireNonNull(
                                                        alert.last().clearSince())
                                                .plus(lifecycle.keepFiringFor())))
                                + ".";
                }
                + (view.acknowledgedBy() == null ? "" : " Acknowledged by " + view.acknowledgedBy() + ".");
    }

    private static String until(@Nullable Mute mute, Frame frame) {
        return mute == null || mute.until() == null ? "" : " until " + frame.exact(mute.until());
    }

    /** Whether the open alert's message, value and rows are those of a breach that has gone. */
    public boolean hasCleared() {
        return subject.open() != null && subject.open().last().clearSince() != null;
    }

    /** How its last alert ended, if none is open. */
    public Why.@Nullable Moment ending() {
        return view != null
                ? null
                : timeline.stream()
                        .filter(moment -> moment.kind() == TimelineEntry.Kind.RESOLVED)
                        .reduce((earlier, later) -> later)
                        .orElse(null);
    }
}
