package dev.belfry.engine.interfaces.cli.oncall;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.alerting.daemon.view.DeliveryView;
import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.TextTable;
import dev.belfry.engine.support.Words;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

public final class DeliveriesCommand implements Subcommand {
    private static final String ALL = "all";

    @Option(names = "--failed", description = "List only those that were rejected.")
    private boolean failed;

    @Option(
            names = "--retry",
            paramLabel = "ID",
            description = "Try a failed notification again now. With `all`, try every rejected one.")
    private @Nullable String retry;

    @Option(names = "--dismiss", paramLabel = "ID", description = "Give up on a rejected notification.")
    private @Nullable String dismiss;

    @Option(names = "--limit", paramLabel = "N", description = "How many to list. Default: 40.")
    private int limit = 40;

    @Mixin
    private AuthorOption author = new AuthorOption();

    @Override
    public Exit run(Context context) throws IOException {
        var daemon = new DaemonClient(context);
        if (retry != null) {
            String path = retry.equalsIgnoreCase(ALL) ? "" : "/" + Words.inUrl(retry);
            context.terminal()
                    .note("Queued again: "
                            + daemon.call("POST", "/deliveries" + path + "/retry" + author.query(context), null)
                                    .path("retried"));
        }
        if (dismiss != null) {
            daemon.call("POST", "/deliveries/" + Words.inUrl(dismiss) + "/dismiss" + author.query(context), null);
        }
        JsonNode deliveries = daemon.get("/deliveries?limit=" + limit + (failed ? "&status=failed" : ""));
        if (context.json()) {
            context.terminal().printJson(deliveries);
        } else {
            TextTable table = new TextTable("ID", "TIME", "MONITOR", "EVENT", "TO", "RESULT");
            for (DeliveryView one : DaemonClient.as(deliveries, DeliveryView[].class)) {
                table.row(
                        one.id(),
                        one.at().truncatedTo(ChronoUnit.SECONDS),
                        one.monitor(),
                        one.event(),
                        one.to(),
                        one.fate());
            }
            context.terminal().print(table);
        }
        return Exit.FINE;
    }
}
