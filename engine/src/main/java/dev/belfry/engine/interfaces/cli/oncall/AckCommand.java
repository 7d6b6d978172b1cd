package dev.belfry.engine.interfaces.cli.oncall;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.web.api.Requests;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

public final class AckCommand implements Subcommand {
    @Mixin
    private AlertOptions picked = new AlertOptions();

    @Mixin
    private AuthorOption author = new AuthorOption();

    @Option(
            names = "--note",
            paramLabel = "TEXT",
            description = "What you found or will do, for the timeline and the chat.")
    private @Nullable String note;

    @Override
    public Exit run(Context context) throws IOException {
        var request = new Requests.Acknowledge(
                picked.monitor, picked.source, Key.of(picked.key), picked.labels, author.name(context), note);
        JsonNode acknowledged = new DaemonClient(context).call("POST", "/acknowledgements", request);
        context.show(acknowledged, terminal -> {
            for (var alert : DaemonClient.listOf(acknowledged, Requests.Acknowledged.class)) {
                terminal.print("Acknowledged " + new MonitorId(alert.monitor(), alert.source(), alert.key()));
            }
            if (acknowledged.isEmpty()) {
                terminal.print("No alert that matches is waiting for an acknowledgement.");
                terminal.note("Nothing was acknowledged. `belfry status` lists the open alerts and their keys.");
            }
        });
        return Exit.FINE;
    }
}
