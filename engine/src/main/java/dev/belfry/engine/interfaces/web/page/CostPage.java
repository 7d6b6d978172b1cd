package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.view.TeamView;
import dev.belfry.engine.querying.cost.CostQuestion;
import dev.belfry.engine.querying.cost.CostReport;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** @param readable the sources whose query history can be read at the press of a button */
public record CostPage(List<ChartStore.Cost> costs, Set<String> readable, List<TeamView> teams) {
    public static final int MOST_GROUPS = 25;

    /** Keeps to what the rules in force ask, so that reading a source again renews every card of it. */
    public static CostPage of(
            List<ChartStore.Cost> stored, Map<String, List<CostQuestion>> questions, List<TeamView> teams) {
        return new CostPage(
                stored.stream()
                        .filter(cost -> questions.getOrDefault(cost.report().source(), List.of()).stream()
                                .anyMatch(cost::answers))
                        .toList(),
                questions.keySet(),
                teams);
    }

    public List<String> unread() {
        return readable.stream()
                .filter(source ->
                        costs.stream().noneMatch(cost -> cost.report().source().equals(source)))
                .toList();
    }

    public static String time(double seconds) {
        return Durations.format(Duration.ofMillis(Math.round(seconds * 1_000)));
    }

    public static double shareAwake(CostReport report, CostReport.Warehouse warehouse) {
        return (double) warehouse.uptimeSeconds()
                / Duration.between(report.from(), report.to()).toSeconds();
    }
}
