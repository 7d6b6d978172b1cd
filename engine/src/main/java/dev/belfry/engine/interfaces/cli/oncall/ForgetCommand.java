package dev.belfry.engine.interfaces.cli.oncall;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.web.api.Requests;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import java.io.IOException;
import picocli.CommandLine.Mixin;

public final class ForgetCommand implements Subcommand {
    @Mixin
    private AlertOptions picked = new AlertOptions();

    @Mixin
    private AuthorOption author = new AuthorOption();

    @Override
    public Exit run(Context context) throws IOException {
        if (picked.monitor == null) {
            throw CommandException.badUsage(
                    "name the monitor and the key, as in: belfry forget load-failed --key job=old");
        }
        var request = new Requests.Forget(
                picked.monitor, picked.source, Key.of(picked.key), picked.labels, author.name(context));
        JsonNode forgotten = new DaemonClient(context).call("POST", "/forgotten-keys", request);
        context.show(forgotten, terminal -> {
            for (var alert : DaemonClient.listOf(forgotten, Requests.Acknowledged.class)) {
                terminal.print("Forgot " + new MonitorId(alert.monitor(), alert.source(), alert.key()));
            }
        });
        return Exit.FINE;
    }
}
