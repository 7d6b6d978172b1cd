package dev.belfry.engine.interfaces.cli.oncall;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.interfaces.web.api.ApiJson;
import dev.belfry.engine.interfaces.web.api.Requests;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code belfry silence}: adds one, ends one, or with no arguments lists them. */
public final class SilenceCommand implements Subcommand {
    @Mixin
    private AlertOptions picked = new AlertOptions();

    @Mixin
    private AuthorOption author = new AuthorOption();

    @Option(names = "--for", paramLabel = "DURATION", description = "How long it lasts, such as 2h.")
    private @Nullable String length;

    @Option(names = "--from", paramLabel = "TIME", description = "When it starts. Default: now.")
    private @Nullable Instant from;

    @Option(names = "--until", paramLabel = "TIME", description = "When it ends, in place of --for.")
    private @Nullable Instant until;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for whoever wonders later.")
    private @Nullable String reason;

    @Option(names = "--end", paramLabel = "ID", description = "End this silence now.")
    private @Nullable String end;

    @Override
    public Exit run(Context context) throws IOException {
        JsonNode answer = ask(new DaemonClient(context), context);
        JsonNode silences =
                answer.isArray() ? answer : ApiJson.MAPPER.createArrayNode().add(answer);
        context.show(silences, terminal -> print(DaemonClient.listOf(silences, Silence.class), terminal));
        return Exit.FINE;
    }

    private static void print(List<Silence> silences, Terminal terminal) {
        if (silences.isEmpty()) {
            terminal.print("Nothing is silenced.");
            return;
        }
        var table = new AlignedTable("ID", "SILENCED", "FROM", "UNTIL", "BY", "REASON");
        silences.forEach(
                one -> table.row(one.id(), one.selector(), one.from(), one.until(), one.author(), one.reason()));
        terminal.print(table);
    }

    private JsonNode ask(DaemonClient daemon, Context context) throws IOException {
        if (end != null) {
            return daemon.call("DELETE", "/silences/" + Words.inUrl(end) + author.query(context), null);
        }
        if (picked.isEmpty() && length == null && until == null && reason == null) {
            return daemon.get("/silences");
        }
        if (reason == null || (length == null && until == null)) {
            throw CommandException.badUsage("a silence needs an end and a reason, as in: --for 2h --reason migration");
        }
        var request = new Requests.Silence(
                picked.monitor,
                picked.source,
                Key.of(picked.key),
                picked.labels,
                author.name(context),
                reason,
                length,
                from,
                until);
        return daemon.call("POST", "/silences", request);
    }
}
