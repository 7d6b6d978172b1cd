package dev.belfry.engine.interfaces.web.route;

import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.interfaces.web.page.Frame;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** The one way to add a route. Each has a {@link Right}, and gets a {@link Visit} only from a caller who has it. */
public final class Router {
    public static final String API = "/api/v1";

    public interface VisitHandler {
        void handle(Visit visit) throws Exception;
    }

    private final RoutesConfig server;
    private final Callers callers;
    private final Submissions submissions;
    private final Engine engine;
    private final ChartStore chartStore;

    public Router(RoutesConfig server, Callers callers, Submissions submissions, Engine engine, ChartStore chartStore) {
        this.server = server;
        this.callers = callers;
        this.submissions = submissions;
        this.engine = engine;
        this.chartStore = chartStore;
    }

    /** Strangers may call it too, so it must show nothing of any monitor. */
    public void open(HandlerType method, String path, Handler handler) {
        server.addHttpHandler(method, path, handler, Right.ANYONE);
    }

    /** A call under {@link #API} that only reads, and answers with one JSON value. */
    public void read(String path, Function<Visit, Object> answer) {
        readRaw(path, asJson(answer));
    }

    /** A call under {@link #API} that only reads, and writes its own answer. */
    public void readRaw(String path, VisitHandler handler) {
        add(HandlerType.GET, API + path, Right.READ, callers::ofApiCall, handler);
    }

    /** A call under {@link #API} that changes something, and answers with one JSON value. */
    public void act(HandlerType method, String path, Function<Visit, Object> answer) {
        add(method, API + path, Right.ACT, callers::ofApiCall, asJson(answer));
    }

    /** A page of the console. A stranger gets the login page instead. */
    public void page(String path, String template, BiFunction<Visit, Frame, Object> model) {
        add(HandlerType.GET, path, Right.READ, callers::ofPage, visit -> {
            Frame frame = callers.frame(visit.request());
            Html.send(visit.request(), template, frame, model.apply(visit, frame));
        });
    }

    /** A form that changes something. It acts once, however often it is sent, and then leads back to its page. */
    public void form(String path, Consumer<Visit> act) {
        add(HandlerType.POST, path, Right.ACT, callers::ofForm, visit -> {
            submissions.once(visit.request(), () -> act.accept(visit));
            Html.goTo(visit.request(), visit.field("back"));
        });
    }

    /** A form that changes nothing, and whose answer goes into the page that is open. */
    public void question(String path, String template, Function<Visit, Object> model) {
        add(
                HandlerType.POST,
                path,
                Right.ACT,
                callers::ofForm,
                visit -> Html.send(visit.request(), template, callers.frame(visit.request()), model.apply(visit)));
    }

    private static VisitHandler asJson(Function<Visit, Object> answer) {
        return visit -> visit.request().json(answer.apply(visit));
    }

    private void add(
            HandlerType method, String path, Right right, Function<Context, Caller> identify, VisitHandler handler) {
        server.addHttpHandler(
                method,
                path,
                request -> {
                    Caller caller = identify.apply(request);
                    right.require(caller);
                    handler.handle(new Visit(request, caller, engine, chartStore));
                },
                right);
    }
}
