package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.notifiers.slack.Click;
import dev.belfry.notifiers.text.Ids;
import dev.belfry.rules.config.Config;
import java.util.List;

/** The button presses that Slack was told have arrived. Each stays until it has been acted on, by any node. */
public sealed interface Clicks permits ClickFiles, ClickRows {

    /** @param destination the one whose app it came by */
    record Received(String destination, Click click) {
        /** The same for a replay. */
        String id() {
            return Ids.of(click.user() + " " + click.at() + " " + click.button() + " " + click.incident());
        }
    }

    static Clicks of(Config.State where, StateDatabase database) {
        return where instanceof Config.StateFolder local
                ? new ClickFiles(local.folder().resolve("clicks"))
                : new ClickRows(database);
    }

    /** Returns once it is durable, and does not wait for the transactions of alerts. */
    void add(Received received);

    List<Received> waiting();

    void remove(Received received);
}
