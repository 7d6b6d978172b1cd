package dev.belfry.engine.interfaces.cli.replaying;

import dev.belfry.engine.alerting.alert.Ancestors;
import dev.belfry.engine.alerting.replay.Backtest;
import dev.belfry.engine.alerting.replay.Subset;
import dev.belfry.engine.alerting.replay.tune.Tuner;
import dev.belfry.engine.alerting.replay.tune.Tuning;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.SpanOptions;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.querying.evaluate.Instances;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.yaml.Spelling;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code belfry tune}: prints the change that would have made a monitor quietest. */
public final class TuneCommand implements Subcommand {
    @Parameters(paramLabel = "MONITOR", description = "One monitor, by name.")
    private String name = "";

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description =
                    "The start, or how long before the end. Default: 30d, or up to 90d to take in what was marked real.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "TIME", description = "The end. Default: now.")
    private @Nullable Instant to;

    @Override
    public Exit run(Context context) throws IOException {
        RuleSet rules = context.rules();
        if (!Subset.names(rules).contains(name)) {
            throw CommandException.badUsage(Spelling.unknown("monitor", name, Subset.names(rules)));
        }
        List<Monitor> monitors = expand(context, Subset.of(rules, name::equals));
        if (monitors.isEmpty()) {
            throw CommandException.failed("the for_each of " + name + " has no rows");
        }
        List<Monitor> parents =
                Ancestors.of(monitors, Set.of(name), some -> expand(context, Subset.of(rules, some::contains)));
        List<Firing> marked = StoredMarks.of(context, name);
        Instant end = context.orNow(to);
        Instant start = from == null ? Tuner.usualStart(marked, end) : SpanOptions.start(from, end, context);
        var backtest = new Backtest(context.config(), context.sources(), context.javaPredicates());
        var progress = new ProgressPrinter(context.clock(), start, end, context.terminal()::note);
        Tuning tuning = CommandException.orBadUsage(
                () -> new Tuner(context.config(), monitors, parents, start, end).run(backtest, marked, progress));
        context.show(tuning, terminal -> print(tuning, terminal));
        return Exit.FINE;
    }

    private static List<Monitor> expand(Context context, RuleSet rules) {
        Instances instances = Instances.of(rules, context.sources());
        if (!instances.faults().isEmpty()) {
            throw CommandException.failed(instances.faults().get(0).toString());
        }
        return instances.monitors();
    }

    private static void print(Tuning tuning, Terminal terminal) {
        terminal.print("From " + time(tuning.from()) + " to " + time(tuning.to()) + ".");
        terminal.print(tuning.finding());
        Tuning.Counts after = tuning.after();
        if (after != null) {
            var counts = new AlignedTable("", "PAGES", "INCIDENTS", "MARKED FALSE");
            Tuning.Counts before = tuning.before();
            counts.row("before", before.pages(), before.incidents(), before.falseAlarms());
            counts.row("after", after.pages(), after.incidents(), after.falseAlarms());
            terminal.print("");
            terminal.print(counts);
            terminal.print("");
            tuning.kept().forEach(kept -> terminal.print(kept.describe(ZoneOffset.UTC)));
        }
        tuning.notes().forEach(terminal::print);
        if (after != null) {
            String rule = tuning.rule();
            terminal.print("");
            terminal.print(tuning.instruction());
            Stream.ofNullable(rule).flatMap(String::lines).forEach(line -> terminal.print("  " + line));
        }
    }

    private static String time(Instant instant) {
        return Words.time(instant, ZoneOffset.UTC);
    }
}
