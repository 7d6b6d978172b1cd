package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.view.OpenAlert;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.rules.model.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a silence would mute if it began now.
 *
 * @param nearMiss the key of an alert that it misses only by letter case
 */
public record SilenceMatches(int alerts, @Nullable Key nearMiss) {
    public static SilenceMatches of(Views views, Selector selector) {
        MonitorIndex monitors = views.monitors();
        var anyKey = new Selector(selector.monitor(), selector.source(), Key.EMPTY, selector.labels());
        List<Alert> open = views.open(selector.monitor()).all().stream()
                .map(OpenAlert::alert)
                .filter(alert -> anyKey.matches(alert, monitors))
                .toList();
        int matches = (int)
                open.stream().filter(alert -> selector.matches(alert, monitors)).count();
        Key wanted = lowerCase(selector.key());
        return new SilenceMatches(
                matches,
                matches > 0
                        ? null
                        : open.stream()
                                .map(Alert::fullKey)
                                .filter(key -> lowerCase(key).includes(wanted))
                                .findFirst()
                                .orElse(null));
    }

    private static Key lowerCase(Key key) {
        List<@Nullable String> values = new ArrayList<>(key.values());
        values.replaceAll(value -> value == null ? null : value.toLowerCase(Locale.ROOT));
        return new Key(key.names(), values);
    }
}
