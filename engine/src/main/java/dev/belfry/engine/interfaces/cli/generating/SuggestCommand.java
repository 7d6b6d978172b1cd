package dev.belfry.engine.interfaces.cli.generating;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Selection;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.suggest.LogFile;
import dev.belfry.engine.querying.suggest.LogSuggester;
import dev.belfry.engine.querying.suggest.Suggester;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

public final class SuggestCommand implements Subcommand {
    @Parameters(
            paramLabel = "TABLE|FILE",
            description = "A table or view, as a rule names it, or the path of a log file.")
    String table = "";

    @Option(names = "--source", paramLabel = "NAME", description = "Optional when there is only one.")
    @Nullable
    String source;

    @Option(names = "--time", paramLabel = "COLUMN", description = "The time column. Default: the likeliest.")
    @Nullable
    String time;

    @Option(names = "--by", paramLabel = "COLUMN", split = ",", description = "The keys. Default: the likeliest.")
    List<String> by = new ArrayList<>();

    @Option(names = "--history", paramLabel = "DURATION", description = "How much to read, up to 90d. Default: 28d.")
    Duration history = Duration.ofDays(28);

    @Override
    public Exit run(Context context) throws IOException {
        // A table's name may be that of a file by chance, but has no slash and seldom a file's ending.
        if (table.matches(".*[./].*") ? Files.isRegularFile(Path.of(table)) : isLogWithoutConfig(context)) {
            return suggestForFile(context);
        }
        if (table.contains("/") && !table.matches(".*[\"`].*")) {
            throw CommandException.badUsage("there is no file " + table);
        }
        Source chosen = context.sources().get(Selection.source(context, source));
        Suggester.Request request =
                new Suggester.Request(table, time, by, history, context.clock().instant());
        CommandException.orBadUsage(() -> Suggester.ruleFile(context.config(), chosen, request))
                .lines()
                .forEach(context.terminal()::print);
        return Exit.FINE;
    }

    private boolean isLogWithoutConfig(Context context) {
        return Files.notExists(context.configFile()) && Files.isRegularFile(Path.of(table));
    }

    /** The output is a rule file, so the table's entry stands in it as a comment. */
    private Exit suggestForFile(Context context) throws IOException {
        if (time != null || !by.isEmpty()) {
            throw CommandException.badUsage("--time and --by are for a table; add the file as one first");
        }
        Config config = Files.exists(context.configFile()) ? context.config() : null;
        String name = source != null ? source : config == null ? Starter.LOG_SOURCE : fileSource(config);
        LogFile log = Starter.recognise(Path.of(table));
        String rules = CommandException.orBadUsage(() ->
                LogSuggester.ruleFile(log, name, config == null ? Starter.LOG_RECIPIENT : Suggester.who(config, name)));
        context.terminal().print("# Add this table to " + Context.shown(context.configFile()) + ":");
        context.terminal().print("#");
        log.sources(name).lines().forEach(line -> context.terminal().print("#   " + line));
        context.terminal().print("#");
        rules.lines().forEach(context.terminal()::print);
        return Exit.FINE;
    }

    private static String fileSource(Config config) {
        return config.readableSources().stream()
                .filter(candidate -> candidate.syntax() == Syntax.DUCKDB)
                .map(SourceConfig::name)
                .findFirst()
                .orElse(config.sources().containsKey(Starter.LOG_SOURCE) ? "log-files" : Starter.LOG_SOURCE);
    }
}
