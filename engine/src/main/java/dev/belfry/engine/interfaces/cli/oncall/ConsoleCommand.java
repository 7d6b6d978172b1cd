package dev.belfry.engine.interfaces.cli.oncall;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.support.Words;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Mixin;

public final class ConsoleCommand implements Subcommand {
    @Mixin
    private AuthorOption author = new AuthorOption();

    @Override
    public Exit run(Context context) throws IOException {
        var daemon = new DaemonClient(context);
        JsonNode link = daemon.get("/login-link?name=" + Words.inUrl(author.name(context)));
        String url = (link.hasNonNull("base") ? link.get("base").asText() : daemon.base())
                + link.path("path").asText();
        context.show(Map.of("url", url), terminal -> {
            terminal.print(url);
            if (url.contains("#")) {
                terminal.note("This link logs in one browser, within 10 minutes.");
            }
        });
        return Exit.FINE;
    }
}
