package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.view.MonitorView;
import dev.belfry.engine.alerting.daemon.view.Search;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Disabled;
import dev.belfry.rules.model.Monitor;
import java.util.List;
import java.util.stream.Stream;

/**
 * The monitors that match the search, by name.
 *
 * @param disabled the first few
 */
public record MonitorsPage(Paged<Row> monitors, List<Disabled> disabled) {
    private static final int MOST_OWNERS = 2;

    /** @param owners of the instances that match */
    public record Row(MonitorView summary, String owners) {}

    public static MonitorsPage of(Views views, Frame frame) {
        Search search = frame.search();
        MonitorIndex monitorIndex = views.monitors();
        List<String> names = monitorIndex.names().stream()
                .filter(name -> monitorIndex.named(name).stream().anyMatch(search::matches))
                .sorted()
                .toList();
        return new MonitorsPage(
                Paged.of(names, frame, Paged.ROWS).map(name -> row(views, monitorIndex.named(name), search)),
                views.visibility().disabled().stream()
                        .filter(search::matches)
                        .limit(Paged.ROWS)
                        .toList());
    }

    private static Row row(Views views, List<Monitor> named, Search search) {
        List<String> owners = named.stream()
                .filter(search::matches)
                .flatMap(monitor -> Stream.ofNullable(monitor.wording().owner()))
                .distinct()
                .toList();
        return new Row(views.summary(named), owners.isEmpty() ? "" : Words.listed(owners, MOST_OWNERS));
    }
}
