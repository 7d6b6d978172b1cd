package dev.belfry.engine.interfaces.cli.reporting;

import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Selection;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.interfaces.cli.frame.TitledTables;
import dev.belfry.engine.querying.criteria.slo.SloReport;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.report.SloTables;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.text.Csv;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code belfry slo}: a freshness objective by source, key and day, rebuilt from the table. */
public final class SloCommand implements Subcommand {
    private static final List<String> COLUMNS =
            List.of("source", "key", "day", "minutes", "good_minutes", "late_runs", "met", "budget_left");

    /** @param budgetLeft in minutes; negative once it is spent */
    private record Row(
            String source,
            Key key,
            LocalDate day,
            int minutes,
            int goodMinutes,
            int lateRuns,
            boolean met,
            BigDecimal budgetLeft) {
        List<String> cells() {
            return Stream.of(source, key, day, minutes, goodMinutes, lateRuns, met, budgetLeft.toPlainString())
                    .map(String::valueOf)
                    .toList();
        }
    }

    @Parameters(paramLabel = "NAME", description = "A monitor that has an slo.")
    private String name = "";

    @Option(names = "--from", paramLabel = "DAY", description = "The first day. Default: six days before the last.")
    private @Nullable LocalDate from;

    @Option(names = "--to", paramLabel = "DAY", description = "The last day, which is included. Default: today.")
    private @Nullable LocalDate to;

    @Option(names = "--at", paramLabel = "TIME", description = "Sample minutes up to this time. Default: now.")
    private @Nullable Instant at;

    @Option(names = "--csv", description = "Print CSV.")
    private boolean csv;

    @Override
    public Exit run(Context context) {
        if (csv && context.json()) {
            throw CommandException.badUsage("choose one of --csv and --json");
        }
        Instant now = context.orNow(at);
        Evaluator evaluator = new Evaluator(context.sources(), context.javaPredicates());
        List<String> failures = new ArrayList<>();
        List<SloReport> reports = new ArrayList<>();
        for (Monitor monitor : monitors(context, failures)) {
            LocalDate last = to != null ? to : LocalDate.ofInstant(now, monitor.timezone());
            LocalDate first = from != null ? from : last.minusWeeks(1).plusDays(1);
            if (last.isBefore(first)) {
                throw CommandException.badUsage("--to " + last + " is before --from " + first);
            }
            try {
                reports.add(evaluator.answer(SloReport.inquire(monitor, first, last, now), now));
            } catch (SourceException | IllegalArgumentException e) {
                failures.add(monitor.id() + ": " + e.getMessage());
            }
        }
        print(reports, context);
        return context.endWith(failures);
    }

    private List<Monitor> monitors(Context context, List<String> failures) {
        List<Monitor> monitors = Selection.instances(context, context.rules(), name, failures);
        if (monitors.stream().map(Monitor::name).distinct().count() > 1) {
            throw CommandException.badUsage("\"" + name + "\" matches several monitors; name one");
        }
        if (monitors.stream().anyMatch(monitor -> !monitor.what().scoresDays())) {
            throw CommandException.badUsage("the monitor \"" + name + "\" has no \"slo\" under \"what\"");
        }
        return monitors;
    }

    private void print(List<SloReport> reports, Context context) {
        Terminal terminal = context.terminal();
        if (context.json()) {
            terminal.printJson(rows(reports).toList());
        } else if (csv) {
            terminal.out().print(Csv.of(COLUMNS, rows(reports).map(Row::cells).toList()));
        } else if (rows(reports).findAny().isEmpty()) {
            terminal.note("No minute was sampled: no row had come by the last day.");
        } else {
            terminal.print(bySource(reports, SloTables::days));
            terminal.print("");
            terminal.print(bySource(reports, SloTables::totals));
        }
    }

    private static Stream<Row> rows(List<SloReport> reports) {
        return reports.stream()
                .flatMap(report -> report.days().stream()
                        .map(day -> new Row(
                                report.monitor().source(),
                                day.key(),
                                day.day(),
                                day.minutes(),
                                day.goodMinutes(),
                                day.lateRuns(),
                                day.met(),
                                day.budgetLeft().stripTrailingZeros())));
    }

    /** One table for all the reports, of which there is at least one. */
    private static AlignedTable bySource(List<SloReport> reports, Function<SloReport, Notification.Table> part) {
        AlignedTable table =
                TitledTables.headed(Stream.concat(Stream.of("source"), part.apply(reports.get(0)).columns().stream()));
        for (SloReport report : reports) {
            String source = report.monitor().source();
            part.apply(report)
                    .rows()
                    .forEach(row -> table.row(
                            Stream.concat(Stream.of(source), row.stream()).toArray()));
        }
        return table;
    }
}
