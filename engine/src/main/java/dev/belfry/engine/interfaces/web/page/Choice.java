package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Monitor;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The monitors that a page can show, and the one that it does.
 *
 * @param names for a list to pick from; the others are reached from their own pages
 * @param failures why the monitor cannot be evaluated just now
 */
public record Choice(List<String> names, @Nullable Monitor monitor, boolean manySources, List<String> failures) {
    private static final int MOST_NAMES = 500;

    static Choice of(Views views, Class<? extends Criterion> kind, Frame frame) {
        MonitorIndex monitorIndex = views.monitors();
        List<String> all = monitorIndex.names().stream()
                .filter(name -> kind.isInstance(monitorIndex.named(name).get(0).what()))
                .sorted()
                .toList();
        if (all.isEmpty()) {
            return new Choice(all, null, false, List.of());
        }
        List<Monitor> chosen = monitorIndex.named(frame.choice("monitor", all, all.get(0)));
        return new Choice(
                Stream.concat(
                                all.stream().limit(MOST_NAMES),
                                Stream.of(chosen.get(0).name()))
                        .distinct()
                        .toList(),
                chosen.get(0),
                chosen.stream().map(Monitor::source).distinct().count() > 1,
                views.summary(chosen).failures());
    }
}
