package dev.belfry.engine.querying.dbt;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** The monitor that does what {@code dbt source freshness} does for one source table. */
final class SourceFreshness {
    private SourceFreshness() {}

    static boolean hasLimit(Manifest.Freshness freshness) {
        return isSet(freshness.warnAfter()) || isSet(freshness.errorAfter());
    }

    /** @throws IllegalArgumentException with the reason why there is no such monitor */
    static MonitorText monitor(Manifest.Model source, Manifest.Freshness freshness, Relations relations) {
        MonitorText monitor = new MonitorText(relations.syntax());
        if (freshness.loadedAtQuery() != null) {
            String query = freshness
                    .loadedAtQuery()
                    .replaceAll("\\{\\{-?\\s*this\\s*-?}}", Matcher.quoteReplacement(relations.inSql(source)));
            monitor.query("select (\n" + Arguments.rendered("loaded_at_query", query) + "\n) as loaded_at")
                    .which("time", "loaded_at");
        } else if (freshness.loadedAtField() != null) {
            monitor.table(relations.asTyped(source))
                    .which("time", Arguments.rendered("loaded_at_field", freshness.loadedAtField()))
                    .which(
                            "where",
                            freshness.filter() == null ? null : Arguments.rendered("filter", freshness.filter()));
        } else {
            throw new IllegalArgumentException("it has no loaded_at_field; a monitor with `watch` needs none");
        }
        return monitor.limit("freshness", limits(limit(freshness.warnAfter()), limit(freshness.errorAfter())))
                .set("every", "15m");
    }

    /** A count of dbt's periods, such as 90 of {@code minute}, as Belfry writes it. */
    static String duration(String count, String period) {
        if (!period.matches("second|minute|hour|day|week")) {
            throw new IllegalArgumentException("a " + period + " has no fixed length");
        }
        String written = count + period.charAt(0);
        if (Durations.parse(written).isZero()) {
            throw new IllegalArgumentException("its limit is 0");
        }
        return written;
    }

    private static Map<Severity, String> limits(@Nullable String warn, @Nullable String error) {
        Map<Severity, String> limits = new EnumMap<>(Severity.class);
        Duration failsAfter = error == null ? null : Durations.parse(error);
        if (warn != null && (failsAfter == null || Durations.parse(warn).compareTo(failsAfter) < 0)) {
            limits.put(Severity.WARNING, warn);
        }
        if (error != null) {
            limits.put(Severity.CRITICAL, error);
        }
        return limits;
    }

    private static @Nullable String limit(JsonNode after) {
        return isSet(after)
                ? duration(after.path("count").asText(), after.path("period").asText())
                : null;
    }

    private static boolean isSet(JsonNode after) {
        return after.hasNonNull("count") && after.hasNonNull("period");
    }
}
