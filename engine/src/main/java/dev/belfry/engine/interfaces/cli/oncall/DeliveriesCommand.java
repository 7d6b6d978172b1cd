package dev.belfry.engine.interfaces.cli.oncall;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.alerting.daemon.view.DeliveryView;
import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.support.Words;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

public final class DeliveriesCommand implements Subcommand {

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
            String path = retry.equalsIgnoreCase("all") ? "" : "/" + Words.inUrl(retry);
            JsonNode answer = daemon.call("POST", "/deliveries" + path + "/retry" + author.query(context), null);
            context.terminal().note("Queued again: " + answer.path("retried"));
        }
        if (dismiss != null) {
            daemon.call("POST", "/deliveries/" + Words.inUrl(dismiss) + "/dismiss" + author.query(context), null);
        }
        JsonNode deliveries = daemon.get("/deliveries?limit=" + limit + (failed ? "&status=failed" : ""));
        var table = new AlignedTable("ID", "TIME", "MONITOR", "EVENT", "TO", "RESULT");
        for (DeliveryView one : DaemonClient.listOf(deliveries, DeliveryView.class)) {
            table.row(one.id(), one.at(), one.monitor(), one.event(), one.to(), one.fate());
        }
        context.show(deliveries, terminal -> terminal.print(table));
        return Exit.FINE;
    }
}
