package dev.belfry.engine.interfaces.cli.replaying;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.belfry.engine.alerting.alert.Ancestors;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.replay.Backtest;
import dev.belfry.engine.alerting.replay.Outcome;
import dev.belfry.engine.alerting.replay.Subset;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.SameFailures;
import dev.belfry.engine.interfaces.cli.frame.Selection;
import dev.belfry.engine.interfaces.cli.frame.SpanOptions;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.querying.evaluate.Instances;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.config.LineageConfig;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.RuleSet;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

public final class BacktestCommand implements Subcommand {
    enum Format {
        TEXT,
        MARKDOWN
    }

    /** One incident of {@code --against --json}, where {@code rules} is "current" or "against". */
    record Sided(String rules, @JsonUnwrapped Outcome.Firing incident) {}

    @Parameters(paramLabel = "NAME", description = Selection.MONITORS)
    List<String> names = new ArrayList<>();

    @Mixin
    SpanOptions span = new SpanOptions();

    @Option(names = "--against", paramLabel = "DIR", description = "Another rules folder to compare with.")
    @Nullable
    Path against;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default), or markdown for a pull request.")
    Format format = Format.TEXT;

    private boolean failed;

    @Override
    public Exit run(Context context) {
        if (span.to(context).isAfter(context.now())) {
            context.terminal().note("note: --to is in the future, where every table seems to have stopped");
        }
        RuleSet rules = context.rules();
        RuleSet others = against == null ? RuleSet.EMPTY : context.rules(against);
        Predicate<String> chosen = chosen(context, rules, others);
        Outcome outcome = replay(context, rules, chosen, "");
        Outcome before = against == null ? null : replay(context, others, chosen, against + ": ");
        context.show(
                before == null ? outcome.incidents() : sided(outcome, before),
                terminal -> new BacktestReport(terminal, format == Format.MARKDOWN, outcome, before).print(failed));
        return Exit.of(failed, false);
    }

    /** A name need only be in one of the two sets, since a monitor may be new or gone. */
    private Predicate<String> chosen(Context context, RuleSet rules, RuleSet others) {
        RuleSet both = new RuleSet(
                Stream.concat(rules.monitors().stream(), others.monitors().stream())
                        .toList(),
                Stream.concat(rules.families().stream(), others.families().stream())
                        .toList(),
                List.of());
        return Subset.names(Selection.monitors(context, both, names))::contains;
    }

    private Outcome replay(Context context, RuleSet rules, Predicate<String> chosen, String prefix) {
        Consumer<String> note = text -> context.terminal().note(prefix + context.scrub(text));
        RuleSet wanted = Subset.of(rules, chosen);
        List<Monitor> monitors = expand(context, wanted, note);
        Map<String, Lineage> lineage = lineage(context, monitors, note);
        List<Monitor> parents = lineage.isEmpty() || Subset.names(wanted).equals(Subset.names(rules))
                ? Ancestors.of(
                        monitors, Subset.names(wanted), some -> expand(context, Subset.of(rules, some::contains), note))
                : Ancestors.in(new MonitorIndex(expand(context, rules, note), lineage), monitors);
        Instant from = span.from(context);
        Instant to = span.to(context);
        Backtest backtest = new Backtest(context.config(), context.sources(), context.javaPredicates(), lineage);
        Outcome outcome = CommandException.orBadUsage(
                () -> backtest.run(monitors, parents, from, to, new ProgressPrinter(context.clock(), from, to, note)));
        outcome.caveats().forEach(caveat -> note.accept("note: " + caveat));
        SameFailures.among(outcome.errors(), Outcome.Trouble::monitor, Outcome.Trouble::cause)
                .forEach(alike -> fail(note, describe(alike.first()) + alike.remark()));
        return outcome;
    }

    private static Map<String, Lineage> lineage(Context context, List<Monitor> monitors, Consumer<String> note) {
        Map<String, Lineage> bySource = new HashMap<>();
        for (SourceConfig source : context.config().readableSources()) {
            if (!source.lineage().equals(LineageConfig.NONE)
                    && monitors.stream().anyMatch(monitor -> monitor.source().equals(source.name()))) {
                try {
                    bySource.put(
                            source.name(),
                            Lineage.read(source, context.sources().get(source.name()), context.now()));
                } catch (IllegalArgumentException | SourceException e) {
                    note.accept("note: nothing is folded, since the lineage of " + source.name() + " cannot be read: "
                            + e.getMessage());
                }
            }
        }
        return bySource;
    }

    private List<Monitor> expand(Context context, RuleSet rules, Consumer<String> note) {
        Instances instances = Instances.of(rules, context.sources());
        SameFailures.once(instances.faults()).forEach(fault -> fail(note, fault.toString()));
        return instances.monitors();
    }

    private void fail(Consumer<String> note, String cause) {
        failed = true;
        note.accept("error: " + cause);
    }

    private static String describe(Outcome.Trouble trouble) {
        return "%s failed %s from %s on%s: %s"
                .formatted(
                        trouble.monitor(),
                        Words.plainCount(trouble.count(), "time"),
                        trouble.first(),
                        trouble.abandoned() ? ", and was then left out" : "",
                        trouble.cause());
    }

    private static List<Sided> sided(Outcome outcome, Outcome before) {
        return Stream.concat(
                        outcome.incidents().stream().map(incident -> new Sided("current", incident)),
                        before.incidents().stream().map(incident -> new Sided("against", incident)))
                .toList();
    }
}
