package dev.belfry.engine.interfaces.web.route;

import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.Controls;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.daemon.view.ChartViews;
import dev.belfry.engine.alerting.daemon.view.RuleDraft;
import dev.belfry.engine.alerting.daemon.view.Views;
import io.javalin.http.Context;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;

/** One request by a known caller. Routes get their data only from here, so they show and change only the caller's. */
public final class Visit {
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

    public Context request() {
        return request;
    }

    /** A field of the form that was sent, without surrounding spaces. Empty if the form lacks it. */
    public String field(String name) {
        return Inputs.text(request, name);
    }

    /** A parameter of the address's query. */
    public String param(String name, String otherwise) {
        return Objects.requireNonNullElse(request.queryParam(name), otherwise);
    }

    /** A part of the address's path, such as {@code name} in <code>/monitors/{name}</code>. */
    public String pathPart(String name) {
        return request.pathParam(name);
    }

    public Caller caller() {
        return caller;
    }

    public Visibility visibility() {
        return engine.visibility(caller);
    }

    public Views views() {
        return Views.of(engine, caller);
    }

    public ChartViews charts() {
        return new ChartViews(chartStore, visibility());
    }

    /** The rule file in the editor's form. */
    public RuleDraft draft() {
        return RuleDraft.of(
                engine,
                caller,
                field("file"),
                field("team"),
                Objects.requireNonNullElse(request.formParam("yaml"), ""));
    }

    public Controls controls() {
        return engine.controls(caller);
    }

    public ZoneId zone() {
        return engine.config().timezone();
    }

    public Instant now() {
        return engine.now();
    }
}
