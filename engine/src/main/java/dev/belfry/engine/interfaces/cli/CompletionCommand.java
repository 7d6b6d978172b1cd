package dev.belfry.engine.interfaces.cli;

import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.GlobalOptions;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import java.util.Map;
import picocli.AutoComplete;

final class CompletionCommand implements Subcommand {
    @Override
    public Exit run(Context context) {
        context.terminal()
                .out()
                .print(AutoComplete.bash("belfry", Commands.line(new GlobalOptions(Map.of()), name -> true)));
        return Exit.FINE;
    }
}
