package dev.belfry.engine.interfaces.web.page.figures;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.view.MonitorView;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.interfaces.web.page.Frame;
import dev.belfry.engine.interfaces.web.page.Show;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Monitor;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The monitor that a page about one kind of criterion shows, among those that it could.
 *
 * @param names for a list to pick from; any others are reached from their own pages
 * @param what null if its instances differ in that
 * @param failures why the monitor cannot be evaluated just now
 */
public record Choice<C extends Criterion>(
        List<String> names, Monitor monitor, @Nullable C what, boolean manySources, List<String> failures) {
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
        List<Monitor> instances = monitors.named(name);
        MonitorView chosen = views.summary(instances);
        Criterion what = chosen.first().what();
        return Optional.of(new Choice<>(
                Stream.concat(all.stream().limit(MOST_NAMES), Stream.of(name))
                        .distinct()
                        .toList(),
                chosen.first(),
                instances.stream().allMatch(each -> each.what().equals(what)) ? kind.cast(what) : null,
                chosen.sources().size() > 1,
                chosen.failures()));
    }

    String label(Trace trace) {
        return Show.label(trace.key(), trace.source(), manySources);
    }
}
