package dev.belfry.engine.interfaces.web.page.figures;

import dev.belfry.engine.alerting.daemon.chart.CostCards;
import dev.belfry.engine.alerting.daemon.view.ChartViews;
import dev.belfry.engine.alerting.daemon.view.TeamView;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.querying.cost.CostReport;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** @param readable the sources whose query history can be read at the press of a button */
public record CostPage(List<CostCards.Card> costs, Set<String> readable, List<TeamView> teams) {
    public static final int MOST_GROUPS = 25;

    public static CostPage of(Views views, ChartViews charts) {
        return new CostPage(charts.costs(), charts.costSources(), views.teams());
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
