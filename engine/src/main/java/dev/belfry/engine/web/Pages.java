package dev.belfry.engine.web;

import dev.belfry.engine.daemon.Engine;
import dev.belfry.engine.daemon.history.Archive;
import dev.belfry.engine.daemon.history.Backfill;
import dev.belfry.engine.daemon.view.Plans;
import dev.belfry.engine.daemon.view.Views;
import dev.belfry.engine.web.page.AlertPage;
import dev.belfry.engine.web.page.CostPage;
import dev.belfry.engine.web.page.DeliveriesPage;
import dev.belfry.engine.web.page.EditorPage;
import dev.belfry.engine.web.page.Frame;
import dev.belfry.engine.web.page.MonitorPage;
import dev.belfry.engine.web.page.MonitorsPage;
import dev.belfry.engine.web.page.Overview;
import dev.belfry.engine.web.page.Paged;
import dev.belfry.engine.web.page.SloPage;
import dev.belfry.engine.web.page.VolumePage;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.function.BiFunction;

/** The console's pages. None of them queries a source. */
final class Pages {
    private final Engine engine;
    private final Archive archive;
    private final Door door;
    private final Views views;
    private final Plans plans;

    Pages(Engine engine, Archive archive, Door door) {
        this.engine = engine;
        this.archive = archive;
        this.door = door;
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
                (request, frame) -> MonitorPage.of(views, archive, plans, request.pathParam("name"), frame));
        add(
                routes,
                "/monitors/{name}/alerts/{id}",
                "alert",
                (request, frame) ->
                        AlertPage.of(views, archive, plans, request.pathParam("name"), request.pathParam("id"), frame));
        add(routes, "/slo", "slo", (request, frame) -> SloPage.of(engine, archive, frame));
        add(routes, "/volume", "volume", (request, frame) -> VolumePage.of(views, archive, frame));
        add(
                routes,
                "/cost",
                "cost",
                (request, frame) -> new CostPage(
                        archive.costs(),
                        new Backfill(engine, archive).costQuestions().keySet()));
        add(routes, "/own-cost", "ownCost", (request, frame) -> plans.estimate());
        add(routes, "/silences", "silences", (request, frame) -> Paged.of(views.silences(), frame, Paged.ROWS));
        add(routes, "/deliveries", "deliveries", (request, frame) -> DeliveriesPage.of(views, frame));
        add(routes, "/try", "tryRule", (request, frame) -> EditorPage.of(engine, frame.param("monitor")));
    }

    private void add(RoutesConfig routes, String path, String template, BiFunction<Context, Frame, Object> model) {
        routes.get(path, door.page(request -> {
            Frame frame = door.frame(request);
            Html.send(request, template, frame, model.apply(request, frame));
        }));
    }
}
