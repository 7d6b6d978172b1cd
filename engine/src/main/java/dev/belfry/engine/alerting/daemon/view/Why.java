package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why someone was, or was not, told.
 *
 * @param findings how things stand now, in sentences
 * @param timeline oldest first
 */
public record Why(String monitor, List<String> findings, List<AlertView> alerts, List<Moment> timeline) {

    /** @param text for a message, with what became of it */
    public record Moment(
            Instant at, String source, Key key, @Nullable String alert, TimelineEntry.Kind kind, String text) {}
}
