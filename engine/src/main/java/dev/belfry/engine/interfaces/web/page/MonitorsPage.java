package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.view.MonitorView;
import dev.belfry.engine.alerting.daemon.view.Views;
import java.util.List;

/** The monitors that match the search, by name. */
public record MonitorsPage(Paged<MonitorView> monitors) {
    public static MonitorsPage of(Views views, Frame frame) {
        var search = new Search(frame.param("q"));
        MonitorIndex monitorIndex = views.monitors();
        List<String> names = monitorIndex.names().stream()
                .filter(name -> monitorIndex.named(name).stream().anyMatch(search::matches))
                .sorted()
                .toList();
        return new MonitorsPage(
                Paged.of(names, frame, Paged.ROWS).map(name -> views.summary(monitorIndex.named(name))));
    }
}
