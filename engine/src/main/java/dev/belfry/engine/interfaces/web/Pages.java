package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.chart.Backfill;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.view.Plans;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.interfaces.web.page.AlertPage;
import dev.belfry.engine.interfaces.web.page.CostPage;
import dev.belfry.engine.interfaces.web.page.DeliveriesPage;
import dev.belfry.engine.interfaces.web.page.EditorPage;
import dev.belfry.engine.interfaces.web.page.Frame;
import dev.belfry.engine.interfaces.web.page.MonitorPage;
import dev.belfry.engine.interfaces.web.page.MonitorsPage;
import dev.belfry.engine.interfaces.web.page.Overview;
import dev.belfry.engine.interfaces.web.page.Paged;
import dev.belfry.engine.interfaces.web.page.SloPage;
import dev.belfry.engine.interfaces.web.page.VolumePage;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.function.BiFunction;

/** The console's pages. None of them queries a source. */
final class Pages {
    private final Engine engine;
    private final ChartStore chartStore;
    private final LoginRoutes loginRoutes;
    private final Views views;
    private final Plans plans;

    Pages(Engine engine, ChartStore chartStore, LoginRoutes loginRoutes) {
        this.engine = engine;
        this.chartStore = chartStore;
        this.loginRoutes = loginRoutes;
        this.views = new Views(engine);
        this.plans = new Plans(engine);
    }

    void addTo(RoutesConfig routes) {
        add(routes, "/", "overview", (request, frame) -> Overview.of(views, frame));
        add(routes, "/monitors", "monitors", (request, frame) -> MonitorsPage.of(engine, frame));
        add(
                routes,
                "/monitors/{name}",
                "monitor",
                (request, frame) -> MonitorPage.of(views, chartStore, plans, request.pathParam("name"), frame));
        add(
                routes,
                "/monitors/{name}/alerts/{id}",
                "alert",
                (request, frame) -> AlertPage.of(
                        views, chartStore, plans, request.pathParam("name"), request.pathParam("id"), frame));
        add(routes, "/slo", "slo", (request, frame) -> SloPage.of(engine, chartStore, frame));
        add(routes, "/volume", "volume", (request, frame) -> VolumePage.of(views, chartStore, frame));
        add(
                routes,
                "/cost",
                "cost",
                (request, frame) -> new CostPage(
                        chartStore.costs(),
                        new Backfill(engine, chartStore).costQuestions().keySet()));
        add(routes, "/own-cost", "ownCost", (request, frame) -> plans.estimate());
        add(routes, "/silences", "silences", (request, frame) -> Paged.of(views.silences(), frame, Paged.ROWS));
        add(routes, "/deliveries", "deliveries", (request, frame) -> DeliveriesPage.of(views, frame));
        add(routes, "/try", "tryRule", (request, frame) -> EditorPage.of(engine, frame.param("monitor")));
    }

    private void add(RoutesConfig routes, String path, String template, BiFunction<Context, Frame, Object> model) {
        routes.get(path, loginRoutes.page(request -> {
            Frame frame = loginRoutes.frame(request);
            Html.send(request, template, frame, model.apply(request, frame));
        }));
    }
}
