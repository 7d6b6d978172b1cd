package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.interfaces.web.page.Frame;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** The one way to add a route. Each states its {@link Right}, and gets a {@link Visit} only from a caller who has it. */
final class Router {
    static final String API = "/api/v1";

    interface VisitHandler {
        void handle(Visit visit) throws Exception;
    }

    private final RoutesConfig server;
    private final Callers callers;
    private final BiFunction<Context, Caller, Visit> visits;

    Router(RoutesConfig server, Callers callers, BiFunction<Context, Caller, Visit> visits) {
        this.server = server;
        this.callers = callers;
        this.visits = visits;
    }

    /** For strangers too, so it must show nothing of any monitor. */
    void open(HandlerType method, String path, Handler handler) {
        server.addHttpHandler(method, path, handler, Right.ANYONE);
    }

    /** A call under {@link #API}, made with a token. */
    void api(HandlerType method, String path, Right right, VisitHandler handler) {
        add(method, API + path, right, callers::ofApiCall, handler);
    }

    /** {@link #api} for a call whose answer is one JSON value. */
    void json(HandlerType method, String path, Right right, Function<Visit, Object> answer) {
        api(method, path, right, visit -> visit.request().json(answer.apply(visit)));
    }

    /** A page of the console. A stranger gets the login page. */
    void page(String path, Right right, String template, BiFunction<Visit, Frame, Object> model) {
        add(HandlerType.GET, path, right, callers::ofPage, rendering(template, model));
    }

    /** A button of the console, which leads back to the page that it was on. */
    void form(String path, Right right, Consumer<Visit> act) {
        form(
                path,
                right,
                act,
                visit -> Html.goTo(visit.request(), visit.request().formParam("back")));
    }

    /** A form whose answer is a part of a page. */
    void form(String path, Right right, String template, BiFunction<Visit, Frame, Object> model) {
        add(HandlerType.POST, path, right, callers::ofForm, rendering(template, model));
    }

    /** A form that does, and then answers. */
    void form(String path, Right right, Consumer<Visit> act, VisitHandler answer) {
        add(HandlerType.POST, path, right, callers::ofForm, visit -> {
            act.accept(visit);
            answer.handle(visit);
        });
    }

    private VisitHandler rendering(String template, BiFunction<Visit, Frame, Object> model) {
        return visit -> {
            Frame frame = callers.frame(visit.request());
            Html.send(visit.request(), template, frame, model.apply(visit, frame));
        };
    }

    private void add(
            HandlerType method, String path, Right right, Function<Context, Caller> identify, VisitHandler handler) {
        server.addHttpHandler(
                method,
                path,
                request -> {
                    Caller caller = identify.apply(request);
                    right.require(caller);
                    handler.handle(visits.apply(request, caller));
                },
                right);
    }
}
