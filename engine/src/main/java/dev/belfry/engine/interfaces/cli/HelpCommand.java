package dev.belfry.engine.interfaces.cli;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.GlobalOptions;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.rules.yaml.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

/** Picocli's own help command has a {@code --help} that clashes with the one that every command inherits. */
final class HelpCommand implements Subcommand {
    @Parameters(paramLabel = "COMMAND", description = "Default: list them all.")
    List<String> words = new ArrayList<>();

    @Override
    public Exit run(Context context) {
        CommandLine command = Commands.line(new GlobalOptions(Map.of()), words::contains);
        for (String word : words) {
            Map<String, CommandLine> known = command.getSubcommands();
            command = CommandException.orBadUsage(() -> Spelling.lookUp("command", word, known));
        }
        command.usage(context.terminal().out());
        return Exit.FINE;
    }
}
