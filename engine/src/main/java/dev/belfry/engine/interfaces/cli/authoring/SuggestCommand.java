package dev.belfry.engine.interfaces.cli.authoring;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Selection;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.suggest.Suggester;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

public final class SuggestCommand implements Subcommand {
    @Parameters(paramLabel = "TABLE", description = "A table or view, as a rule names it.")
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
    public Exit run(Context context) {
        Source chosen = context.sources().get(Selection.source(context, source));
        Suggester.Request request =
                new Suggester.Request(table, time, by, history, context.clock().instant());
        CommandException.orBadUsage(() -> Suggester.ruleFile(context.config(), chosen, request))
                .lines()
                .forEach(context.terminal()::print);
        return Exit.FINE;
    }
}
