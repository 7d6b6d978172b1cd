package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.view.MonitorView;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Monitor;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The monitor that a page about one kind of criterion shows, among those that it could.
 *
 * @param names for a list to pick from; any others are reached from their own pages
 * @param failures why the monitor cannot be evaluated just now
 */
public record Choice<C extends Criterion>(
        List<String> names, Monitor monitor, C what, boolean manySources, List<String> failures) {
    private static final int MOST_NAMES = 500;

    /** Empty if the caller has no monitor of that kind. */
    static <C extends Criterion> Optional<Choice<C>> of(Views views, Class<C> kind, Frame frame) {
        MonitorIndex monitors = views.monitors();
        List<String> all = monitors.names().stream()
                .filter(name -> kind.isInstance(monitors.named(name).get(0).what()))
                .sorted()
                .toList();
        if (all.isEmpty()) {
            return Optional.empty();
        }
        String name = frame.choice("monitor", all, all.get(0));
        MonitorView chosen = views.summary(monitors.named(name));
        return Optional.of(new Choice<>(
                Stream.concat(all.stream().limit(MOST_NAMES), Stream.of(name))
                        .distinct()
                        .toList(),
                chosen.first(),
                kind.cast(chosen.first().what()),
                chosen.sources().size() > 1,
                chosen.failures()));
    }

    String label(Trace trace) {
        return Show.label(trace.key(), trace.source(), manySources);
    }
}
