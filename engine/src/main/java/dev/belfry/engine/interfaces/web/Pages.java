package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.daemon.chart.Backfill;
import dev.belfry.engine.alerting.daemon.view.Plans;
import dev.belfry.engine.interfaces.web.page.AlertPage;
import dev.belfry.engine.interfaces.web.page.AuditPage;
import dev.belfry.engine.interfaces.web.page.CostPage;
import dev.belfry.engine.interfaces.web.page.CoveragePage;
import dev.belfry.engine.interfaces.web.page.DeliveriesPage;
import dev.belfry.engine.interfaces.web.page.EditorPage;
import dev.belfry.engine.interfaces.web.page.Frame;
import dev.belfry.engine.interfaces.web.page.MonitorPage;
import dev.belfry.engine.interfaces.web.page.MonitorsPage;
import dev.belfry.engine.interfaces.web.page.Overview;
import dev.belfry.engine.interfaces.web.page.Paged;
import dev.belfry.engine.interfaces.web.page.ReviewPage;
import dev.belfry.engine.interfaces.web.page.SloPage;
import dev.belfry.engine.interfaces.web.page.TablePage;
import dev.belfry.engine.interfaces.web.page.VolumePage;
import io.javalin.http.Context;

/** The console's pages. None of them queries a source. */
final class Pages {
    private final Plans plans;
    private final Backfill backfill;

    Pages(Plans plans, Backfill backfill) {
        this.plans = plans;
        this.backfill = backfill;
    }

    void addTo(Router routes) {
        routes.page("/", Right.READ, "overview", (visit, frame) -> Overview.of(visit.views(), frame));
        routes.page("/monitors", Right.READ, "monitors", (visit, frame) -> MonitorsPage.of(visit.views(), frame));
        routes.page("/monitors/{name}", Right.READ, "monitor", this::monitor);
        routes.page("/monitors/{name}/alerts/{id}", Right.READ, "alert", this::alert);
        routes.page("/table", Right.READ, "table", (visit, frame) -> TablePage.of(visit.views(), frame));
        routes.page("/coverage", Right.READ, "coverage", (visit, frame) -> CoveragePage.of(visit.views(), frame));
        routes.page("/slo", Right.READ, "slo", (visit, frame) -> SloPage.of(visit.views(), visit.charts(), frame));
        routes.page(
                "/volume", Right.READ, "volume", (visit, frame) -> VolumePage.of(visit.views(), visit.charts(), frame));
        routes.page("/cost", Right.READ, "cost", (visit, frame) -> cost(visit));
        routes.page("/own-cost", Right.READ, "ownCost", (visit, frame) -> plans.estimate(visit.visibility()));
        routes.page(
                "/silences",
                Right.READ,
                "silences",
                (visit, frame) -> Paged.of(visit.views().silences(), frame, Paged.ROWS));
        routes.page("/review", Right.READ, "review", (visit, frame) -> ReviewPage.of(visit.views(), frame));
        routes.page("/deliveries", Right.READ, "deliveries", (visit, frame) -> DeliveriesPage.of(visit.views(), frame));
        routes.page("/audit", Right.READ, "audit", (visit, frame) -> AuditPage.of(visit.views(), frame));
        routes.page(
                "/try", Right.READ, "tryRule", (visit, frame) -> EditorPage.of(visit.views(), frame.param("monitor")));
    }

    private MonitorPage monitor(Visit visit, Frame frame) {
        return MonitorPage.of(
                visit.views(), visit.charts(), plans, visit.request().pathParam("name"), frame);
    }

    private AlertPage alert(Visit visit, Frame frame) {
        Context request = visit.request();
        return AlertPage.of(
                visit.views(), visit.charts(), plans, request.pathParam("name"), request.pathParam("id"), frame);
    }

    private CostPage cost(Visit visit) {
        return CostPage.of(
                visit.charts().costs(),
                backfill.costQuestions(visit.visibility()),
                visit.views().teams());
    }
}
