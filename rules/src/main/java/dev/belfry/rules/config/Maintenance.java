package dev.belfry.rules.config;

import dev.belfry.rules.text.Globs;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A recurring window in which the monitors whose names match tell nobody. */
public record Maintenance(List<String> monitors, Schedule starts, Duration length) {

    /** When the window that covers this monitor now ends, if one does. */
    public Optional<Instant> endIfOpen(String monitor, Instant now) {
        return Globs.anyMatches(monitors, monitor)
                ? Optional.of(starts.latest(now).plus(length)).filter(now::isBefore)
                : Optional.empty();
    }
}
