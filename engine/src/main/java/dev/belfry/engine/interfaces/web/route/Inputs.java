package dev.belfry.engine.interfaces.web.route;

import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.rules.time.Durations;
import io.javalin.http.Context;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the values of a query or a form. */
public final class Inputs {
    private Inputs() {}

    /** Without surrounding spaces, and empty if the form lacks the field. */
    public static String text(Context form, String field) {
        return Objects.requireNonNullElse(form.formParam(field), "").strip();
    }

    public static Map<String, String> pairs(List<String> typed, String name) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : typed) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                throw new Refusal(name + " must be NAME=VALUE");
            }
            if (pairs.put(parts[0], parts[1]) != null) {
                throw new Refusal(name + " names " + parts[0] + " twice, and an alert has one value for it");
            }
        }
        return pairs;
    }

    public static long number(String text, String name) {
        if (!text.matches("[1-9]\\d{0,17}")) {
            throw new Refusal(name + " must be a whole number above 0");
        }
        return Long.parseLong(text);
    }

    public static Firing.Mark mark(@Nullable String text) {
        return Stream.of(Firing.Mark.values())
                .filter(mark ->
                        mark.name().equalsIgnoreCase(String.valueOf(text).replace('-', '_')))
                .findFirst()
                .orElseThrow(() -> new Refusal("mark must be false_alarm or real"));
    }

    /** Reads either a time, or a span that is counted back from {@code end}. */
    public static Instant time(String text, Instant end, String name) {
        try {
            return text.matches("\\d{4}-.*") ? OffsetDateTime.parse(text).toInstant() : end.minus(duration(text, name));
        } catch (DateTimeException e) {
            throw new Refusal(name + " must be a time such as 2024-03-01T06:00:00Z, or a span such as 7d");
        }
    }

    public static ZoneId zone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new Refusal("timezone must be a zone such as Europe/Berlin");
        }
    }

    public static Duration duration(String text, String name) {
        try {
            return Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw new Refusal(name + ": " + e.getMessage());
        }
    }
}
