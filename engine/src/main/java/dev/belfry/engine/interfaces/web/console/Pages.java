package dev.belfry.engine.interfaces.web.console;

import dev.belfry.engine.alerting.daemon.view.Plans;
import dev.belfry.engine.interfaces.web.page.AlertPage;
import dev.belfry.engine.interfaces.web.page.AuditPage;
import dev.belfry.engine.interfaces.web.page.DeliveriesPage;
import dev.belfry.engine.interfaces.web.page.EditorPage;
import dev.belfry.engine.interfaces.web.page.MonitorPage;
import dev.belfry.engine.interfaces.web.page.MonitorsPage;
import dev.belfry.engine.interfaces.web.page.Overview;
import dev.belfry.engine.interfaces.web.page.Paged;
import dev.belfry.engine.interfaces.web.page.figures.CostPage;
import dev.belfry.engine.interfaces.web.page.figures.CoveragePage;
import dev.belfry.engine.interfaces.web.page.figures.ReviewPage;
import dev.belfry.engine.interfaces.web.page.figures.SloPage;
import dev.belfry.engine.interfaces.web.page.figures.TablePage;
import dev.belfry.engine.interfaces.web.page.figures.VolumePage;
import dev.belfry.engine.interfaces.web.route.Router;

/** The console's pages. None of them queries a source. */
public final class Pages {
    private Pages() {}

    public static void addTo(Router routes, Plans plans) {
        routes.page("/", "overview", (visit, frame) -> Overview.of(visit.views(), frame));
        routes.page("/monitors", "monitors", (visit, frame) -> MonitorsPage.of(visit.views(), frame));
        routes.page(
                "/monitors/{name}",
                "monitor",
                (visit, frame) -> MonitorPage.of(visit.views(), visit.charts(), plans, visit.pathPart("name"), frame));
        routes.page(
                "/monitors/{name}/alerts/{id}",
                "alert",
                (visit, frame) -> AlertPage.of(
                        visit.views(), visit.charts(), plans, visit.pathPart("name"), visit.pathPart("id"), frame));
        routes.page("/table", "table", (visit, frame) -> TablePage.of(visit.views(), frame));
        routes.page("/coverage", "coverage", (visit, frame) -> CoveragePage.of(visit.views(), frame));
        routes.page("/slo", "slo", (visit, frame) -> SloPage.of(visit.views(), visit.charts(), frame));
        routes.page("/volume", "volume", (visit, frame) -> VolumePage.of(visit.views(), visit.charts(), frame));
        routes.page("/cost", "cost", (visit, frame) -> CostPage.of(visit.views(), visit.charts()));
        routes.page("/own-cost", "ownCost", (visit, frame) -> plans.estimate(visit.visibility()));
        routes.page(
                "/silences",
                "silences",
                (visit, frame) -> Paged.of(visit.views().silences(), frame, Paged.ROWS));
        routes.page("/review", "review", (visit, frame) -> ReviewPage.of(visit.views(), frame));
        routes.page("/deliveries", "deliveries", (visit, frame) -> DeliveriesPage.of(visit.views(), frame));
        routes.page("/audit", "audit", (visit, frame) -> AuditPage.of(visit.views(), frame));
        routes.page("/try", "tryRule", (visit, frame) -> EditorPage.of(visit.views(), frame.param("monitor")));
    }
}
