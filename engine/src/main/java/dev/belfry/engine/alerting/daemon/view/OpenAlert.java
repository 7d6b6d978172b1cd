package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.notice.AuthorText;
import dev.belfry.rules.model.Wording;
import org.jspecify.annotations.Nullable;

/** An alert with what it is searched and sorted by. It costs far less to make than its {@link AlertView}. */
public record OpenAlert(
        Alert alert,
        AlertView.State state,
        Wording wording,
        @Nullable String team,
        MonitorAlerts monitorAlerts) {
    /** With the key filled in, as notifications name it. */
    public @Nullable String owner() {
        String owner = wording.owner();
        return owner == null || !owner.contains("$")
                ? owner
                : AuthorText.of(wording, alert.fullKey(), alert.last().evidence())
                        .owner();
    }
}
