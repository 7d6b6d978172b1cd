package dev.belfry.engine.interfaces.cli.reporting;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Selection;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.interfaces.cli.frame.TitledTables;
import dev.belfry.engine.querying.report.Reports;
import dev.belfry.notifiers.Notification;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.yaml.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code belfry report}: prints what a report would send. */
public final class ReportCommand implements Subcommand {
    @Parameters(paramLabel = "NAME", description = "A report.")
    private String name = "";

    @Option(names = "--at", paramLabel = "TIME", description = "The time of its run. Default: now.")
    private @Nullable Instant at;

    @Override
    public Exit run(Context context) {
        RuleSet rules = context.rules();
        Map<String, Report> byName = new TreeMap<>();
        rules.reports().forEach(known -> byName.put(known.name(), known));
        Report report = CommandException.orBadUsage(() -> Spelling.lookUp("report", name, byName));
        List<String> failures = new ArrayList<>();
        Reports.Made made = new Reports(
                        context.sources(),
                        context.javaPredicates(),
                        (team, from, to, zone) -> ReviewCommand.fetch(context, team, from, to, zone))
                .make(report, monitor -> Selection.instances(context, rules, monitor, failures), context.orNow(at));
        failures.addAll(made.failures());
        context.show(List.of(made.notification()), terminal -> print(made.notification(), terminal));
        return context.endWith(failures);
    }

    private static void print(Notification notification, Terminal terminal) {
        terminal.print(notification.summary());
        notification.facts().forEach(fact -> terminal.print(fact.name() + ": " + fact.value()));
        TitledTables.print(notification.tables(), terminal);
    }
}
