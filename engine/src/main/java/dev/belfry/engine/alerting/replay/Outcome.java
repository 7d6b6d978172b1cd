package dev.belfry.engine.alerting.replay;

import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Severity;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What some monitors would have done between two instants.
 *
 * @param incidents in the order in which they opened
 * @param series the values of the first keys seen, for a chart
 * @param caveats what a reader must know to trust the result
 */
public record Outcome(
        Instant from,
        Instant to,
        List<String> monitors,
        List<Firing> incidents,
        List<Messages> messages,
        List<Series> series,
        List<Trouble> errors,
        List<String> caveats) {

    /**
     * One key's time in a firing state.
     *
     * @param severity the highest that it reached
     * @param closed null if it was still open at the end
     * @param message why it opened
     */
    public record Firing(
            String monitor,
            String source,
            Key key,
            Severity severity,
            Instant opened,
            @Nullable Instant closed,
            String message) {}

    /**
     * What one monitor sent to one recipient.
     *
     * @param pages triggers: a new incident, an escalation or a rise in severity
     * @param others reminders, updates and resolves
     */
    public record Messages(String monitor, Recipient to, long pages, long others) {}

    /** @param what gives the values their meaning: seconds for freshness, matching rows for a predicate */
    public record Series(String monitor, String source, Key key, Criterion what, List<Point> points) {}

    /** The values of one stretch of time, which begins at {@code at}, and those that would have been fine. */
    public record Point(Instant at, BigDecimal least, BigDecimal most, Evidence.Band band) {}

    /**
     * A monitor's failed evaluations.
     *
     * @param cause of the first, which may quote the database
     * @param abandoned whether the replay went on without the monitor
     */
    public record Trouble(MonitorId monitor, Instant first, long count, String cause, boolean abandoned) {}

    public long pages() {
        return messages.stream().mapToLong(Messages::pages).sum();
    }

    /** The part that is about one monitor. */
    public Outcome of(String monitor) {
        return parts().apply(monitor);
    }

    /** As {@link #of}, for many monitors. */
    public Function<String, Outcome> parts() {
        Map<String, List<Firing>> ownIncidents = Lists.grouped(incidents, Firing::monitor);
        Map<String, List<Messages>> ownMessages = Lists.grouped(messages, Messages::monitor);
        Map<String, List<Series>> ownSeries = Lists.grouped(series, Series::monitor);
        Map<String, List<Trouble>> ownErrors =
                Lists.grouped(errors, trouble -> trouble.monitor().name());
        return monitor -> new Outcome(
                from,
                to,
                List.of(monitor),
                ownIncidents.getOrDefault(monitor, List.of()),
                ownMessages.getOrDefault(monitor, List.of()),
                ownSeries.getOrDefault(monitor, List.of()),
                ownErrors.getOrDefault(monitor, List.of()),
                List.of());
    }

    public Instant endOf(Firing incident) {
        return Objects.requireNonNullElse(incident.closed(), to);
    }

    /** For how long at least one incident was open. */
    public Duration timeFiring() {
        Duration total = Duration.ZERO;
        Instant counted = Instant.MIN;
        for (Firing incident : incidents) {
            Instant start = Collections.max(List.of(counted, incident.opened(), from));
            if (endOf(incident).isAfter(start)) {
                counted = endOf(incident);
                total = total.plus(Duration.between(start, counted));
            }
        }
        return total;
    }
}
