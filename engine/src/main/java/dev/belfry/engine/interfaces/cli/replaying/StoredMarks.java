package dev.belfry.engine.interfaces.cli.replaying;

import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.alerting.store.history.Firings;
import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** Finds a monitor's marks: from the daemon, or from its state while it is stopped. */
final class StoredMarks {
    private StoredMarks() {}

    /** Empty if no daemon has run with this configuration. */
    static List<Firing> of(Context context, String monitor) throws IOException {
        if (!context.environment().containsKey("BELFRY_URL")
                && context.config().state().get() instanceof Config.StateFolder local
                && Files.notExists(local.folder())) {
            return List.of();
        }
        try {
            return DaemonClient.listOf(
                    new DaemonClient(context).get("/marks?monitor=" + Words.inUrl(monitor)), Firing.class);
        } catch (CommandException unanswered) {
            if (context.environment().containsKey("BELFRY_URL")) {
                throw unanswered;
            }
            try (StateDatabase state =
                    StateDatabase.open(context.config().state().get())) {
                return new Firings(state).marked(monitor);
            }
        }
    }
}
