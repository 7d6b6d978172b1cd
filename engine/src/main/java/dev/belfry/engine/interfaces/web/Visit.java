package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.Controls;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.daemon.view.ChartViews;
import dev.belfry.engine.alerting.daemon.view.Views;
import io.javalin.http.Context;
import java.time.Instant;
import java.time.ZoneId;

/** One request by someone who is known. All that a route shows or changes comes from here, and so is theirs to see. */
final class Visit {
    private final Context request;
    private final Caller caller;
    private final Engine engine;
    private final ChartStore chartStore;

    Visit(Context request, Caller caller, Engine engine, ChartStore chartStore) {
        this.request = request;
        this.caller = caller;
        this.engine = engine;
        this.chartStore = chartStore;
    }

    Context request() {
        return request;
    }

    Caller caller() {
        return caller;
    }

    Visibility visibility() {
        return engine.visibility(caller);
    }

    Views views() {
        return Views.of(engine, caller);
    }

    ChartViews charts() {
        return new ChartViews(chartStore, visibility());
    }

    Controls controls() {
        return engine.controls(caller);
    }

    ZoneId zone() {
        return engine.config().timezone();
    }

    Instant now() {
        return engine.now();
    }
}
