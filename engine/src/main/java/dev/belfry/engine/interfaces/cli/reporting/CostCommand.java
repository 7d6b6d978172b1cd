package dev.belfry.engine.interfaces.cli.reporting;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Selection;
import dev.belfry.engine.interfaces.cli.frame.SpanOptions;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.interfaces.cli.frame.TitledTables;
import dev.belfry.engine.querying.cost.CostQuestion;
import dev.belfry.engine.querying.cost.CostReport;
import dev.belfry.engine.querying.cost.CostTables;
import dev.belfry.engine.querying.cost.Costs;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code belfry cost}: who keeps a warehouse awake. */
public final class CostCommand implements Subcommand {

    /** @param saving over the whole span, and so the same on each day of a key */
    private record Row(
            String source,
            Key key,
            LocalDate day,
            BigDecimal relativeCost,
            long queries,
            @Nullable Long bytesBilled,
            CostReport.@Nullable Saving saving) {}

    @Option(
            names = "--table",
            paramLabel = "TABLE",
            description = "The query history. Default: Snowflake's or BigQuery's own.")
    private @Nullable String table;

    @Mixin
    private SpanOptions span = new SpanOptions();

    @Option(
            names = "--by",
            split = ",",
            paramLabel = "COLUMN",
            description =
                    "Columns, or warehouse, role, user and query. Default: warehouse,role,user; on BigQuery, user.")
    private List<String> by = new ArrayList<>();

    @Option(
            names = "--source",
            paramLabel = "NAME",
            description = "A name or a glob; optional when there is one source.")
    private @Nullable String source;

    @Option(
            names = "--auto-suspend",
            paramLabel = "DURATION",
            description = "The warehouses' AUTO_SUSPEND. Default: 10m.")
    private Duration autoSuspend = CostQuestion.USUAL_AUTO_SUSPEND;

    @Override
    public Exit run(Context context) {
        List<CostReport> reports = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        for (String name : Selection.sources(context, source)) {
            try {
                reports.add(CommandException.orBadUsage(
                        () -> Costs.of(context.sources().get(name), question(context))));
            } catch (SourceException e) {
                failures.add(name + ": " + e.getMessage());
            }
        }
        List<Row> rows = reports.stream().flatMap(CostCommand::rows).toList();
        context.show(rows, terminal -> reports.forEach(report -> print(report, terminal)));
        return context.endWith(failures);
    }

    private CostQuestion question(Context context) {
        return new CostQuestion(
                table,
                by.stream().map(String::strip).toList(),
                span.from(context),
                span.to(context),
                ZoneOffset.UTC,
                autoSuspend,
                context.now());
    }

    private static Stream<Row> rows(CostReport report) {
        return report.groups().stream()
                .flatMap(group -> group.days().stream()
                        .map(day -> new Row(
                                report.source(),
                                group.key(),
                                day.day(),
                                day.relativeCost(),
                                day.queries(),
                                day.bytesBilled(),
                                group.saving())));
    }

    private static void print(CostReport report, Terminal terminal) {
        if (report.groups().isEmpty()) {
            terminal.note("No query used a warehouse on " + report.source() + " in that span.");
        } else {
            terminal.print(report.source() + ", " + report.from() + " to " + report.to());
            TitledTables.print(CostTables.all(report), terminal);
        }
    }
}
