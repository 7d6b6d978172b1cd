package dev.belfry.engine.interfaces.cli.oncall;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.alerting.daemon.view.Why;
import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.text.Text;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

public final class WhyCommand implements Subcommand {
    @Mixin
    private AlertOptions picked = new AlertOptions();

    @Option(names = "--limit", paramLabel = "N", description = "How many lines of the timeline to show. Default: 40.")
    private int limit = 40;

    @Override
    public Exit run(Context context) throws IOException {
        String monitor = picked.monitor;
        if (monitor == null) {
            throw CommandException.badUsage("name the monitor, as in `belfry why daily-load-late`");
        }
        JsonNode answer = new DaemonClient(context)
                .get("/monitors/" + Words.inUrl(monitor) + "/why" + picked.query() + "&limit=" + limit);
        context.show(List.of(answer), terminal -> print(DaemonClient.as(answer, Why.class), terminal));
        return Exit.FINE;
    }

    private static void print(Why why, Terminal terminal) {
        why.findings().forEach(terminal::print);
        if (!why.timeline().isEmpty()) {
            boolean severalSources =
                    why.timeline().stream().map(Why.Moment::source).distinct().count() > 1;
            AlignedTable table = new AlignedTable("TIME", "SOURCE", "KEY", "EVENT", "DETAIL");
            for (Why.Moment moment : why.timeline()) {
                String source = severalSources ? moment.source() : null;
                table.row(moment.at(), source, moment.key(), Text.lowerCase(moment.kind()), moment.text());
            }
            terminal.print("");
            terminal.print(table);
        }
    }
}
