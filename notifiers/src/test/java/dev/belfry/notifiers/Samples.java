package dev.belfry.notifiers;

import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notification.Fact;
import dev.belfry.notifiers.Notification.Item;
import dev.belfry.notifiers.Notification.Level;
import dev.belfry.notifiers.Notification.Link;
import dev.belfry.notifiers.Notification.Table;
import dev.belfry.notifiers.chart.Chart;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Notifications to send. */
public final class Samples {
    public static final Instant SINCE = Instant.parse("2024-03-01T01:00:00Z");
    public static final String SUMMARY = "load-late: tenant acme last ran 26h ago, limit 24h";
    public static final String HOSTILE =
            "<!channel> @here <script>alert(1)</script> & \"``` *x* 👩‍👩‍👧 \r\nBcc: eve@example.org\r\n.\r\n\0\uD800";
    private static final Table RUNS = new Table(
            "Last runs",
            List.of("job", "status"),
            List.of(List.of("daily_load", "FAILED"), Arrays.asList("backfill", null)));

    private Samples() {}

    public static Notification of(Event event) {
        return of(event, Level.CRITICAL);
    }

    public static Notification of(Event event, Level severity) {
        return of(event, severity, SUMMARY, 1, RUNS);
    }

    public static Notification report(Table... tables) {
        return of(Event.REPORT, Level.INFO, "Weekly loads", 0, tables);
    }

    public static Notification of(Event event, Level severity, String summary, int keys, Table... tables) {
        List<Item> items = IntStream.range(0, keys)
                .mapToObj(i -> new Item(
                        Map.of("tenant", i == 0 ? "acme" : "t" + i), new BigDecimal("93600"), "last ran 26h ago"))
                .toList();
        String prefix = Map.of(
                        Event.RESOLVE,
                        "Resolved: ",
                        Event.ACKNOWLEDGE,
                        "Acknowledged: ",
                        Event.REMINDER,
                        "Still firing: ")
                .getOrDefault(event, "");
        return new Notification(
                event,
                "incident-1",
                "incident-1-" + severity,
                severity,
                "load-late",
                "prod",
                prefix + summary,
                "Invoices wait for this load.",
                SINCE,
                SINCE.plus(Duration.ofMinutes(125)),
                List.of(new Fact("Owner", "data-platform")),
                Map.of("team", "billing"),
                items,
                keys,
                List.of(tables),
                List.of(new Link("Runbook", "https://wiki.example.com/load?a=1&b=2")));
    }

    /** A trigger with {@code text} in every place, and {@code count} of everything. */
    public static Notification filledWith(String text, int count) {
        List<String> row = Collections.nCopies(count, text);
        var links = new ArrayList<>(List.of(new Link(text, "javascript:alert(1)")));
        links.addAll(Collections.nCopies(
                count, new Link(text, "https://example.com/\"><b>|" + "x".repeat(Math.min(1900, text.length())))));
        return new Notification(
                Event.TRIGGER,
                text,
                text,
                Level.CRITICAL,
                text,
                text,
                text,
                text,
                SINCE,
                SINCE,
                Collections.nCopies(count, new Fact(text, text)),
                Map.of(text, text),
                Collections.nCopies(count, new Item(Map.of(text, text), null, text)),
                count,
                Collections.nCopies(Math.min(count, 6), new Table(text, row, Collections.nCopies(count, row))),
                links);
    }

    /** A day of values, whose last two are over the limit. */
    public static Chart chart() {
        return new Chart(
                "load-late",
                Chart.Unit.NUMBER,
                ZoneOffset.UTC,
                IntStream.range(0, 48)
                        .mapToObj(i -> new Chart.Point(
                                SINCE.plusSeconds(1800L * i),
                                i < 46 ? 3000 + 900 * Math.sin(i / 3.0) : 190.0 * i,
                                null,
                                5000.0,
                                i >= 46))
                        .toList());
    }

    /** Over a megabyte of it. */
    public static Notification huge() {
        return filledWith(HOSTILE.repeat(40), 22);
    }
}
