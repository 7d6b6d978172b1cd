package dev.belfry.notifiers.chart;

import dev.belfry.notifiers.Notification;
import java.util.Optional;

/** Finds the chart that goes with a notification. */
public interface Charts {
    Charts NONE = notification -> Optional.empty();

    /** Answers at once and never throws: a chart that is not at hand is left out. */
    Optional<Chart> of(Notification notification);
}
