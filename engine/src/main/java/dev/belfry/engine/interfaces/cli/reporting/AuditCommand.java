package dev.belfry.engine.interfaces.cli.reporting;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.alerting.daemon.view.AuditView;
import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.support.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

public final class AuditCommand implements Subcommand {
    @Parameters(
            paramLabel = "WORD",
            description = "List only the entries that hold all of these, such as a person, a monitor or a team.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "How many to list. Default: 40.")
    private int limit = 40;

    @Override
    public Exit run(Context context) throws IOException {
        JsonNode entries =
                new DaemonClient(context).get("/audit?limit=" + limit + "&q=" + Words.inUrl(String.join(" ", words)));
        context.show(entries, terminal -> print(DaemonClient.listOf(entries, AuditView.class), terminal));
        return Exit.FINE;
    }

    private void print(List<AuditView> entries, Terminal terminal) {
        if (entries.isEmpty()) {
            terminal.print(words.isEmpty() ? "Nothing has been done yet." : "No entry holds those words.");
            return;
        }
        var table = new AlignedTable("TIME", "WHO", "THROUGH", "TEAM", "DID");
        for (AuditView entry : entries) {
            String teams = String.join(", ", entry.teams());
            table.row(entry.at(), entry.who(), entry.via(), teams, entry.action() + " " + entry.subject());
        }
        terminal.print(table);
    }
}
