package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.view.DeliveryView;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.TableId;

/** The addresses of pages, from the console's root. */
public final class Links {
    private Links() {}

    public static String monitor(String name) {
        return "monitors/" + Words.inUrl(name);
    }

    public static String alert(String monitor, String id) {
        return monitor(monitor) + "/alerts/" + id;
    }

    public static String table(String source, TableId table) {
        return "table?source=" + Words.inUrl(source) + "&name=" + Words.inUrl(table.toString());
    }

    public static String about(String page, String monitor) {
        return page + "?monitor=" + Words.inUrl(monitor);
    }

    public static String search(String term) {
        return "./?q=" + Words.inUrl(term);
    }

    /** Deliveries, with the outcome of the next attempt at one of them. */
    public static String retried(DeliveryView delivery, String status) {
        return "deliveries?retried=" + delivery.id() + "&after=" + delivery.attempts()
                + (status.isEmpty() ? "" : "&status=" + Words.inUrl(status));
    }
}
