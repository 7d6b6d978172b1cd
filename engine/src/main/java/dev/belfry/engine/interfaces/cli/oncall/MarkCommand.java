package dev.belfry.engine.interfaces.cli.oncall;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.web.api.Requests;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.text.Text;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code belfry mark}: says whether an alert was worth its page. */
public final class MarkCommand implements Subcommand {
    @Mixin
    private AlertOptions picked = new AlertOptions();

    @Option(names = "--false-alarm", description = "Nobody needed to be told.")
    private boolean falseAlarm;

    @Option(names = "--real", description = "It was right to page. `belfry tune` keeps it.")
    private boolean real;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "What was firing then. Default: what is firing now, or else what fired last.")
    private @Nullable Instant at;

    @Option(names = "--note", paramLabel = "TEXT", description = "Why, for the timeline.")
    private @Nullable String note;

    @Mixin
    private AuthorOption author = new AuthorOption();

    @Override
    public Exit run(Context context) throws IOException {
        if (falseAlarm == real) {
            throw CommandException.badUsage("give either --false-alarm or --real");
        }
        Firing.Mark mark = real ? Firing.Mark.REAL : Firing.Mark.FALSE_ALARM;
        var request = new Requests.Mark(
                picked.monitor,
                picked.source,
                Key.of(picked.key),
                picked.labels,
                author.name(context),
                Text.lowerCase(mark),
                at,
                note);
        JsonNode marked = new DaemonClient(context).call("POST", "/marks", request);
        context.show(marked, terminal -> {
            for (Firing firing : DaemonClient.listOf(marked, Firing.class)) {
                var alert = new MonitorId(firing.monitor(), firing.source(), firing.key());
                String firedAt = Words.time(firing.firedAt(), ZoneOffset.UTC);
                terminal.print("Marked as %s: %s, which fired at %s".formatted(mark.words(), alert, firedAt));
            }
        });
        return Exit.FINE;
    }
}
