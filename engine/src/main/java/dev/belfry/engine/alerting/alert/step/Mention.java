package dev.belfry.engine.alerting.alert.step;

import dev.belfry.engine.alerting.alert.Alert;
import java.util.Set;
import java.util.TreeSet;

/**
 * An alert as one message speaks of it.
 *
 * @param ended whether it is over for the recipient; the words then say why
 * @param keptBack the titles of the alerts that it muted, and of which nobody was told
 */
public record Mention(Alert alert, String words, boolean ended, Set<String> keptBack) {
    public static Mention of(Alert alert) {
        return new Mention(alert, alert.last().evidence().message(), false, Set.of());
    }

    public static Mention remarked(Alert alert, String remark) {
        return new Mention(alert, alert.last().evidence().message() + "; " + remark, false, Set.of());
    }

    public static Mention ended(Alert alert, String reason) {
        return new Mention(alert, reason, true, new TreeSet<>());
    }
}
