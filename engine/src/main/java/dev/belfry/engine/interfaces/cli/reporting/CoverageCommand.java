package dev.belfry.engine.interfaces.cli.reporting;

import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Selection;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.interfaces.web.api.ApiJson;
import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.querying.evaluate.Instances;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.catalog.Catalogs;
import dev.belfry.engine.querying.watch.Coverage;
import dev.belfry.engine.querying.watch.TableCoverage;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.text.Text;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The catalogs show every table, and a running daemon adds what it has learned of those that it watches. */
public final class CoverageCommand implements Subcommand {
    @Parameters(arity = "0..1", paramLabel = "TABLES", description = "A glob such as \"raw.*\". Default: every table.")
    String glob = "*";

    @Option(names = "--source", paramLabel = "NAME", description = "Default: every source.")
    @Nullable
    String source;

    @Override
    public Exit run(Context context) throws IOException {
        TableId wanted = CommandException.orBadUsage(() -> TableId.parse(glob));
        List<String> failures = new ArrayList<>();
        boolean hasConfig = Files.exists(context.configFile());
        Map<List<Object>, TableCoverage> found = new HashMap<>();
        if (hasConfig) {
            fromCatalogs(context, failures).forEach(table -> found.put(List.of(table.source(), table.table()), table));
        }
        try {
            for (var table : DaemonClient.listOf(new DaemonClient(context).get("/coverage"), TableCoverage.class)) {
                found.merge(List.of(table.source(), table.table()), table, CoverageCommand::betterInformed);
            }
        } catch (CommandException e) {
            if (!hasConfig) {
                throw e;
            }
            context.terminal().note("No daemon answers, so this leaves out what a daemon has learned.");
        }
        List<TableCoverage> tables = found.values().stream()
                .filter(table -> source == null || table.source().equals(source))
                .filter(table -> TableGlobs.matches(
                        wanted,
                        table.table(),
                        wanted.database() == null ? table.table().database() : wanted.database()))
                .sorted(Comparator.comparing(TableCoverage::source).thenComparing(TableCoverage::table))
                .toList();
        context.show(ApiJson.MAPPER.valueToTree(tables), terminal -> print(tables, terminal));
        return context.endWith(failures);
    }

    /** The daemon knows more than the catalog only of a table that it watches, or that has an alert. */
    private static TableCoverage betterInformed(TableCoverage catalogs, TableCoverage daemons) {
        return daemons.rows() != null || daemons.state() == TableCoverage.State.ALERTING ? daemons : catalogs;
    }

    private List<TableCoverage> fromCatalogs(Context context, List<String> failures) {
        String only = source == null ? null : Selection.source(context, source);
        Instances instances = Instances.of(context.rules(), context.sources());
        instances.faults().forEach(fault -> failures.add(fault.toString()));
        List<TableCoverage> tables = new ArrayList<>();
        for (SourceConfig config : context.config().readableSources()) {
            if (only != null && !only.equals(config.name())) {
                continue;
            }
            List<Monitor> monitors = instances.monitors().stream()
                    .filter(monitor -> monitor.source().equals(config.name()))
                    .toList();
            try {
                Catalogs.of(context.sources(), config.name())
                        .ifPresentOrElse(
                                catalog -> tables.addAll(Coverage.ofCatalog(
                                        config.name(), config.syntax(), catalog, monitors, context.now())),
                                () -> context.terminal()
                                        .note("Belfry cannot list the tables of source " + config.name() + "."));
            } catch (SourceException e) {
                failures.add("source " + config.name() + ": " + e.getMessage());
            }
        }
        return tables;
    }

    private static void print(List<TableCoverage> tables, Terminal terminal) {
        boolean severalSources =
                tables.stream().map(TableCoverage::source).distinct().count() > 1;
        AlignedTable text = new AlignedTable("STATE", "SOURCE", "TABLE", "ROWS", "MONITORS", "CHECKS", "NOTE");
        for (TableCoverage table : tables) {
            List<String> notes = new ArrayList<>(table.notes());
            if (table.rhythm() != null) {
                notes.add(0, table.rhythm());
            }
            text.row(
                    Text.lowerCase(table.state()),
                    severalSources ? table.source() : null,
                    table.table(),
                    table.rows() == null ? null : Numbers.format(BigDecimal.valueOf(table.rows())),
                    Words.listed(table.monitors(), table.monitors().size() > 2 ? 1 : 2),
                    table.checks().stream().map(Object::toString).collect(Collectors.joining(", ")),
                    String.join("; ", notes));
        }
        terminal.print(text);
        String counts = tables.stream()
                .collect(Collectors.groupingBy(TableCoverage::state, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(state -> state.getValue() + " " + Text.lowerCase(state.getKey()))
                .collect(Collectors.joining(", "));
        terminal.print(Words.plainCount(tables.size(), "table") + (tables.isEmpty() ? "" : ": " + counts));
    }
}
