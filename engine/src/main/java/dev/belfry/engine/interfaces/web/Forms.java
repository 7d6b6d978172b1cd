package dev.belfry.engine.interfaces.web;

import static dev.belfry.engine.interfaces.web.Inputs.text;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.Refusal;
import dev.belfry.engine.alerting.daemon.chart.Backfill;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.view.MonitorKey;
import dev.belfry.rules.model.Key;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** What the console's buttons do. Each leads back to the page that it was on. */
final class Forms {
    private final Engine engine;
    private final ChartStore chartStore;
    private final LoginRoutes loginRoutes;
    private final Queries queries;

    Forms(Engine engine, ChartStore chartStore, LoginRoutes loginRoutes) {
        this.engine = engine;
        this.chartStore = chartStore;
        this.loginRoutes = loginRoutes;
        this.queries = new Queries(engine, new Backfill(engine, chartStore));
    }

    void addTo(RoutesConfig routes) {
        add(routes, "/acknowledge", form -> engine.controls().acknowledge(selector(form), form.formParam("author")));
        add(routes, "/silence", this::silence);
        add(routes, "/end-silence", form -> engine.controls().endSilence(text(form, "id")));
        add(routes, "/retry", form -> engine.controls().retry(Inputs.number(text(form, "id"), "id")));
        add(routes, "/retry-all", form -> engine.controls().retryAll());
        add(routes, "/dismiss", form -> engine.controls().dismiss(Inputs.number(text(form, "id"), "id")));
        add(routes, "/read-history", form -> queries.readHistory(text(form, "monitor"), text(form, "q")));
        add(routes, "/read-cost", form -> queries.readCost(text(form, "source")));
        routes.post(
                "/check",
                loginRoutes.action(form ->
                        Html.send(form, "problems", loginRoutes.frame(form), queries.check(Inputs.raw(form, "yaml")))));
        routes.post(
                "/backtest",
                loginRoutes.action(form -> Html.send(
                        form,
                        "backtest",
                        loginRoutes.frame(form),
                        queries.backtest(
                                Inputs.raw(form, "yaml"),
                                text(form, "only"),
                                Inputs.duration(text(form, "span"), "span")))));
    }

    private void add(RoutesConfig routes, String path, Consumer<Context> action) {
        routes.post(path, loginRoutes.action(form -> {
            action.accept(form);
            LoginRoutes.goTo(form, form.formParam("back"));
        }));
    }

    private void silence(Context form) {
        Instant now = engine.now();
        engine.controls()
                .silence(
                        selector(form),
                        form.formParam("author"),
                        form.formParam("reason"),
                        now,
                        now.plus(Inputs.duration(text(form, "for"), "for")));
    }

    /** An alert is named by its id, since a form cannot carry every key: NULL, for one. */
    private Selector selector(Context form) {
        String monitor = text(form, "monitor");
        if (!text(form, "alert").isEmpty()) {
            return MonitorKey.find(engine, chartStore, monitor, text(form, "alert"))
                    .selector();
        }
        if (monitor.isEmpty()) {
            throw new Refusal("name a monitor; * means all of them");
        }
        String source = text(form, "source");
        return new Selector(
                monitor, source.isEmpty() ? null : source, Key.of(pairs(form, "key")), pairs(form, "label"));
    }

    private static Map<String, String> pairs(Context form, String field) {
        return Inputs.pairs(
                Pattern.compile("\\s*,\\s*")
                        .splitAsStream(text(form, field))
                        .filter(pair -> !pair.isEmpty())
                        .map(pair -> pair.replaceFirst("\\s*=\\s*", "="))
                        .toList(),
                field);
    }
}
