package dev.belfry.engine.web.page;

import dev.belfry.engine.alert.Roster;
import dev.belfry.engine.daemon.Engine;
import dev.belfry.engine.daemon.view.MonitorView;
import java.util.List;

/** The monitors that match the search, by name. */
public record MonitorsPage(Paged<MonitorView> monitors) {
    public static MonitorsPage of(Engine engine, Frame frame) {
        var search = new Search(frame.param("q"));
        Roster roster = engine.inForce().roster();
        List<String> names = roster.names().stream()
                .filter(name -> roster.named(name).stream().anyMatch(search::matches))
                .sorted()
                .toList();
        return new MonitorsPage(
                Paged.of(names, frame, Paged.ROWS).map(name -> MonitorView.of(engine, roster.named(name))));
    }
}
