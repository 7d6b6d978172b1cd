package dev.belfry.engine.interfaces.web;

import static dev.belfry.engine.interfaces.web.Inputs.text;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.daemon.view.MonitorKey;
import dev.belfry.engine.interfaces.web.page.SilenceMatches;
import dev.belfry.rules.model.Key;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the console's buttons do. Each leads back to the page that it was on. */
final class Forms {
    /** Any other comma is part of a value. */
    private static final Pattern BETWEEN_PAIRS = Pattern.compile("\\s*+,\\s*+(?=[^,=]++=|$)");

    private final Queries queries;

    Forms(Queries queries) {
        this.queries = queries;
    }

    void addTo(Router routes) {
        routes.form(
                "/acknowledge",
                Right.ACT,
                visit -> visit.controls().acknowledge(selector(visit), author(visit), note(visit)));
        routes.form(
                "/mark",
                Right.ACT,
                visit -> visit.controls()
                        .mark(
                                selector(visit),
                                Inputs.mark(text(visit.request(), "mark")),
                                null,
                                note(visit),
                                author(visit)));
        routes.form("/forget", Right.ACT, visit -> visit.controls().forget(selector(visit), author(visit)));
        routes.form("/silence", Right.ACT, Forms::silence);
        routes.form(
                "/silence-matches",
                Right.ACT,
                "silenceMatches",
                (visit, frame) -> SilenceMatches.of(visit.views(), selector(visit)));
        routes.form(
                "/end-silence",
                Right.ACT,
                visit -> visit.controls().endSilence(text(visit.request(), "id"), author(visit)));
        routes.form("/retry", Right.ACT, visit -> visit.controls().retry(id(visit), author(visit)));
        routes.form("/retry-all", Right.ACT, visit -> visit.controls().retryAll(author(visit)));
        routes.form("/dismiss", Right.ACT, visit -> visit.controls().dismiss(id(visit), author(visit)));
        routes.form(
                "/read-history",
                Right.ACT,
                visit -> queries.readHistory(
                        visit.visibility(), text(visit.request(), "monitor"), text(visit.request(), "q")));
        routes.form(
                "/read-cost",
                Right.ACT,
                visit -> queries.readCost(visit.visibility(), text(visit.request(), "source")));
        routes.form(
                "/tune",
                Right.ACT,
                "tune",
                (visit, frame) -> queries.tune(visit.views(), text(visit.request(), "monitor")));
        routes.form("/check", Right.ACT, "problems", (visit, frame) -> queries.check(draft(visit)));
        routes.form(
                "/backtest",
                Right.ACT,
                "backtest",
                (visit, frame) -> queries.backtest(
                        draft(visit),
                        text(visit.request(), "only"),
                        Inputs.duration(text(visit.request(), "span"), "span")));
    }

    private static void silence(Visit visit) {
        Context form = visit.request();
        Instant now = visit.now();
        visit.controls()
                .silence(
                        selector(visit),
                        author(visit),
                        form.formParam("reason"),
                        now,
                        now.plus(Inputs.duration(text(form, "for"), "for")));
    }

    private static RuleDraft draft(Visit visit) {
        return RuleDraft.of(
                visit.views(),
                text(visit.request(), "file"),
                text(visit.request(), "team"),
                Inputs.raw(visit.request(), "yaml"));
    }

    private static @Nullable String author(Visit visit) {
        return visit.request().formParam("author");
    }

    private static @Nullable String note(Visit visit) {
        return visit.request().formParam("note");
    }

    private static long id(Visit visit) {
        return Inputs.number(text(visit.request(), "id"), "id");
    }

    /** An alert is named by its id, since a form cannot carry every key: NULL, for one. */
    private static Selector selector(Visit visit) {
        Context form = visit.request();
        String monitor = text(form, "monitor");
        if (!text(form, "alert").isEmpty()) {
            return MonitorKey.find(visit.views(), visit.charts(), monitor, text(form, "alert"))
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
                BETWEEN_PAIRS
                        .splitAsStream(text(form, field))
                        .filter(pair -> !pair.isEmpty())
                        .map(pair -> pair.replaceFirst("\\s*=\\s*", "="))
                        .toList(),
                field);
    }
}
