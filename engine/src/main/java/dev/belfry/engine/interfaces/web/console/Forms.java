package dev.belfry.engine.interfaces.web.console;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.daemon.view.DeliveryView;
import dev.belfry.engine.alerting.daemon.view.MonitorKey;
import dev.belfry.engine.interfaces.web.page.SilenceMatches;
import dev.belfry.engine.interfaces.web.route.Inputs;
import dev.belfry.engine.interfaces.web.route.Router;
import dev.belfry.engine.interfaces.web.route.Visit;
import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;

/** What the console's buttons do. */
public final class Forms {
    /** A comma separates two pairs only if a name and {@code =} follow it. Any other comma is part of a value. */
    private static final Pattern BETWEEN_PAIRS = Pattern.compile("\\s*+,\\s*+(?=[^,=]++=|$)");

    private Forms() {}

    public static void addTo(Router routes, Queries queries) {
        routes.form("/acknowledge", visit -> visit.controls().acknowledge(selector(visit), author(visit), note(visit)));
        routes.form("/mark", Forms::mark);
        routes.form("/forget", visit -> visit.controls().forget(selector(visit), author(visit)));
        routes.form("/silence", Forms::silence);
        routes.form("/end-silence", visit -> visit.controls().endSilence(visit.field("id"), author(visit)));
        routes.form("/retry", Forms::retry);
        routes.form("/retry-all", visit -> visit.controls().retryAll(author(visit)));
        routes.form("/dismiss", visit -> visit.controls().dismiss(id(visit), author(visit)));
        routes.form(
                "/read-history",
                visit -> queries.readHistory(visit.visibility(), visit.field("monitor"), visit.field("q")));
        routes.form("/read-cost", visit -> queries.readCost(visit.visibility(), visit.field("source")));

        routes.question(
                "/silence-matches", "silenceMatches", visit -> SilenceMatches.of(visit.views(), selector(visit)));
        routes.question("/tune", "tune", visit -> queries.tune(visit.views(), visit.field("monitor")));
        routes.question("/check", "problems", visit -> queries.check(visit.draft()));
        routes.question(
                "/backtest",
                "backtest",
                visit -> queries.backtest(
                        visit.draft(), visit.field("only"), Inputs.duration(visit.field("span"), "span")));
    }

    private static void mark(Visit visit) {
        visit.controls().mark(selector(visit), Inputs.mark(visit.field("mark")), null, note(visit), author(visit));
    }

    /** Belfry retries by itself too, so the notification may have been delivered since the button was drawn. */
    private static void retry(Visit visit) {
        if (visit.views().delivery(id(visit)).map(DeliveryView::isFailing).orElse(true)) {
            visit.controls().retry(id(visit), author(visit));
        }
    }

    private static void silence(Visit visit) {
        Instant now = visit.now();
        Instant until = now.plus(Inputs.duration(visit.field("for"), "for"));
        visit.controls().silence(selector(visit), author(visit), visit.field("reason"), now, until);
    }

    private static String author(Visit visit) {
        return visit.field("author");
    }

    private static String note(Visit visit) {
        return visit.field("note");
    }

    private static long id(Visit visit) {
        return Inputs.number(visit.field("id"), "id");
    }

    /** A form names an alert by its id, because some keys, such as NULL, cannot be written in a field. */
    private static Selector selector(Visit visit) {
        String monitor = visit.field("monitor");
        String alert = visit.field("alert");
        String source = visit.field("source");
        if (!alert.isEmpty()) {
            return MonitorKey.find(visit.views(), visit.charts(), monitor, alert)
                    .selector();
        }
        if (monitor.isEmpty()) {
            throw new Refusal("name a monitor; * means all of them");
        }
        return new Selector(
                monitor, source.isEmpty() ? null : source, Key.of(pairs(visit, "key")), pairs(visit, "label"));
    }

    private static Map<String, String> pairs(Visit visit, String field) {
        return Inputs.pairs(
                BETWEEN_PAIRS
                        .splitAsStream(visit.field(field))
                        .filter(pair -> !pair.isEmpty())
                        .map(pair -> pair.replaceFirst("\\s*=\\s*", "="))
                        .toList(),
                field);
    }
}
