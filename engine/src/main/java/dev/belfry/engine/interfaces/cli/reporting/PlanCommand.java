package dev.belfry.engine.interfaces.cli.reporting;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Selection;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.querying.estimate.BytesEstimate;
import dev.belfry.engine.querying.estimate.Estimate;
import dev.belfry.engine.querying.estimate.SourcePlan;
import dev.belfry.engine.querying.estimate.UptimeForecast;
import dev.belfry.engine.querying.estimate.WarehouseSize;
import dev.belfry.engine.querying.evaluate.Instances;
import dev.belfry.engine.querying.source.bigquery.BigQuerySource;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.RuleSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

public final class PlanCommand implements Subcommand {

    /** @param billed null unless the source is BigQuery and was asked */
    private record Priced(
            @JsonUnwrapped SourcePlan plan, @Nullable BytesEstimate billed, List<TeamShare> teams) {}

    @Parameters(paramLabel = "NAME", description = Selection.MONITORS)
    List<String> names = new ArrayList<>();

    @Option(
            names = "--connect",
            description =
                    "Ask the sources for column types, the rows of each for_each, and the bytes that BigQuery would bill.")
    boolean connect;

    @Option(names = "--size", paramLabel = "SIZE", description = "The Snowflake warehouse's size. Default: X-Small.")
    String size = "X-Small";

    @Option(
            names = "--generation",
            paramLabel = "1|2",
            description = "Its GENERATION. Default: 1, as the set-up script makes it; Snowflake's own is 2.")
    int generation = 1;

    @Option(names = "--auto-suspend", paramLabel = "DURATION", description = "Its AUTO_SUSPEND. Default: 60s.")
    Duration autoSuspend = Duration.ofSeconds(60);

    @Option(
            names = "--statement-time",
            paramLabel = "DURATION",
            description = "How long one statement takes. Default: 1s.")
    Duration statementTime = Duration.ofSeconds(1);

    @Override
    public Exit run(Context context) {
        SourcePlan.Pricing pricing = pricing(context.clock().instant());
        RuleSet rules = Selection.monitors(context, connect ? context.rules() : context.rulesInFiles(), names);
        Instances instances = Instances.of(expandable(rules, context.terminal()), context.sources());
        if (!connect && !context.config().ruleTables().isEmpty()) {
            context.terminal().note("the monitors of rule tables are left out; count them with --connect");
        }
        List<String> faults = new ArrayList<>();
        instances.faults().forEach(fault -> faults.add(fault.toString()));

        Estimate estimate = Estimate.of(
                instances.monitors(),
                rules.families(),
                context.sources(),
                context.javaPredicates(),
                context.clock().instant(),
                pricing,
                connect);
        estimate.failures().forEach(failed -> faults.add(failed.monitor().id() + ": " + failed.cause()));
        List<Priced> plans = estimate.plans().stream()
                .map(plan -> new Priced(
                        plan,
                        connect && context.sources().get(plan.source()) instanceof BigQuerySource bigQuery
                                ? BytesEstimate.of(plan, bigQuery, faults::add)
                                : null,
                        TeamShare.of(plan, instances.monitors(), rules.families(), statementTime)))
                .toList();
        List<TeamShare> shares =
                plans.stream().flatMap(one -> one.teams().stream()).toList();
        context.show(plans, terminal -> {
            plans.forEach(priced -> PlanText.print(priced.plan(), priced.billed(), terminal));
            TeamShare.lines(shares, context.config().teams()).forEach(terminal::print);
        });
        return context.endWith(faults);
    }

    private SourcePlan.Pricing pricing(Instant now) {
        String mistake = "\"" + size + "\" is not a warehouse size; write one from X-Small to 6X-Large";
        WarehouseSize parsed = WarehouseSize.parse(size).orElseThrow(() -> CommandException.badUsage(mistake));
        if (generation != 1 && generation != 2) {
            throw CommandException.badUsage("a warehouse's generation is 1 or 2");
        }
        if (autoSuspend.isZero()) {
            throw CommandException.badUsage(
                    "with an auto-suspend of 0 a warehouse never suspends, whatever Belfry sends");
        }
        return new SourcePlan.Pricing(
                new UptimeForecast(now, autoSuspend), parsed.creditsPerHour(generation), statementTime);
    }

    private RuleSet expandable(RuleSet rules, Terminal terminal) {
        List<Family> families = new ArrayList<>();
        for (Family family : rules.families()) {
            if (connect || family.rows() instanceof Family.Listed) {
                families.add(family);
            } else {
                terminal.note(family.name() + " on " + family.source()
                        + ": its instances come from a query; count them with --connect");
            }
        }
        return new RuleSet(rules.monitors(), families, List.of());
    }
}
