package dev.belfry.engine.interfaces.web.page.figures;

import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.interfaces.web.page.Frame;
import dev.belfry.engine.interfaces.web.page.Paged;
import dev.belfry.engine.querying.watch.TableCoverage;
import dev.belfry.engine.querying.watch.TableCoverage.State;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The watched tables, those in trouble first.
 *
 * @param anyBroken whether a monitor or source is failing, so that a table may only seem to be watched
 */
public record CoveragePage(
        Paged<TableCoverage> tables, Map<State, Long> counts, boolean manySources, boolean anyBroken) {
    public static CoveragePage of(Views views, Frame frame) {
        List<TableCoverage> all = views.coverage().tables();

        List<TableCoverage> found = all.stream()
                .filter(frame.search()::matches)
                .sorted(Comparator.comparing(TableCoverage::state))
                .toList();
        return new CoveragePage(
                Paged.of(found, frame, Paged.ROWS),
                all.stream().collect(Collectors.groupingBy(TableCoverage::state, TreeMap::new, Collectors.counting())),
                all.stream().map(TableCoverage::source).distinct().count() > 1,
                views.statusInMemory().anyBroken());
    }
}
