package dev.belfry.notifiers.email;

import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Fact;
import dev.belfry.notifiers.Notification.Link;
import dev.belfry.notifiers.text.Excerpt;
import dev.belfry.notifiers.text.Page;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The HTML part of a mail: one narrow column, with inline styles because many mail programs drop the others. */
final class MailHtml {
    /** Wider tables do not fit a phone, so an alert shows their rows one under the other. */
    private static final int PHONE_CHARACTERS = 48;

    private static final String MUTED = "color:#57606a;";
    private static final String CELL =
            "padding:6px 12px 6px 0;border-top:1px solid #d8dee4;text-align:left;vertical-align:top;";

    private MailHtml() {}

    /** @param figure from {@link #figure}, or empty */
    static String of(Notification notification, Page page, String figure, List<String> notes) {
        boolean report = notification.event() == Notification.Event.REPORT;
        String content = paragraph(page.description()) + figure
                + facts(page.facts())
                + items(page.items())
                + each(page.tables(), table -> table(table, report))
                + each(notes, MailHtml::paragraph)
                + "<p style=\"margin:20px 0 0\">" + each(page.links(), MailHtml::button) + "</p>";
        return """
            <!DOCTYPE html>
            <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"></head>
            <body style="margin:0;background:#ffffff;color:#1f2328;font:16px/1.4 -apple-system,'Segoe UI',Roboto,Arial,sans-serif">
            <div style="max-width:640px;margin:0 auto;padding:16px;border-top:6px solid %1$s;overflow-wrap:anywhere">
            <div style="color:%1$s;font-size:14px;font-weight:700;letter-spacing:.04em">%2$s</div>
            <h1 style="margin:4px 0 12px;font-size:20px;line-height:1.3">%3$s</h1>
            %4$s</div></body></html>
            """.formatted(colour(notification), page.status(), escapeHtml4(page.summary()), content);
    }

    static String figure(String contentId, String caption) {
        return "<img src=\"cid:" + escapeHtml4(contentId)
                + "\" alt=\"Chart\" width=\"608\" style=\"width:100%;height:auto\">"
                + element("p", MUTED + "margin:0 0 12px;font-size:13px", escapeHtml4(caption));
    }

    private static String colour(Notification notification) {
        return switch (notification.event()) {
            case RESOLVE -> "#1a7f37";
            case REPORT -> "#57606a";
            default ->
                switch (notification.severity()) {
                    case CRITICAL -> "#cf222e";
                    case WARNING -> "#9a6700";
                    case INFO -> "#0969da";
                };
        };
    }

    private static String paragraph(String text) {
        return text.isEmpty()
                ? ""
                : element("p", "margin:12px 0", escapeHtml4(text).replace("\n", "<br>"));
    }

    private static String facts(List<Fact> facts) {
        return element("table", "border-collapse:collapse;width:100%;font-size:15px", each(facts, MailHtml::fact));
    }

    private static String fact(Fact fact) {
        return "<tr>" + element("td", CELL + MUTED + "width:30%", escapeHtml4(fact.name()))
                + element("td", CELL, escapeHtml4(fact.value())) + "</tr>";
    }

    private static String items(List<String> items) {
        return items.isEmpty()
                ? ""
                : element(
                        "ul",
                        "margin:12px 0;padding-left:20px",
                        each(items, item -> element("li", "margin:4px 0", escapeHtml4(item))));
    }

    private static String table(Excerpt table, boolean report) {
        return element("h2", "margin:20px 0 6px;font-size:15px", escapeHtml4(table.caption()))
                + (report || table.width() <= PHONE_CHARACTERS
                        ? grid(table)
                        : each(table.rows(), row -> card(table.columns(), row)));
    }

    private static String grid(Excerpt table) {
        String rows = row("th", MUTED, table.columns()) + each(table.rows(), row -> row("td", "", row));
        return element(
                "div",
                "overflow-x:auto;overflow-wrap:normal",
                element("table", "border-collapse:collapse;width:100%;font-size:14px", rows));
    }

    private static String row(String tag, String style, List<String> cells) {
        return "<tr>" + each(cells, cell -> element(tag, CELL + style, escapeHtml4(cell))) + "</tr>";
    }

    private static String card(List<String> columns, List<String> cells) {
        String lines = IntStream.range(0, columns.size())
                .mapToObj(i -> element("span", MUTED, escapeHtml4(columns.get(i)) + ":") + escapeHtml4(cells.get(i)))
                .collect(Collectors.joining("<br>"));
        return element("div", CELL + "font-size:14px", lines);
    }

    private static String button(Link link) {
        return "<a href=\"" + escapeHtml4(link.url())
                + "\" style=\"display:inline-block;margin:0 8px 8px 0;padding:11px 18px;"
                + "border-radius:6px;background:#1f2328;color:#ffffff;font-weight:600;text-decoration:none\">"
                + escapeHtml4(link.text()) + "</a>\n";
    }

    private static String element(String tag, String style, String html) {
        return "<" + tag + " style=\"" + style + "\">" + html + "</" + tag + ">\n";
    }

    private static <T> String each(List<T> values, Function<T, String> html) {
        return values.stream().map(html).collect(Collectors.joining());
    }
}
