package dev.belfry.engine.interfaces.cli.generating;

import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.rules.read.template.Packs;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

public final class PacksCommand implements Subcommand {
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The pack to print. Default: list them all.")
    @Nullable
    String name;

    @Override
    public Exit run(Context context) {
        String name = this.name;
        if (name == null) {
            var table = new AlignedTable("PACK", "REQUIRED PARAMS", "DESCRIPTION");
            Packs.all()
                    .forEach(pack -> table.row(
                            pack.name(), String.join(", ", pack.required()), firstSentence(pack.description())));
            context.show(Packs.all(), terminal -> terminal.print(table));
        } else {
            Packs.Pack pack = CommandException.orBadUsage(() -> Packs.show(name));
            context.show(List.of(pack), terminal -> pack.yaml().lines().forEach(terminal::print));
        }
        return Exit.FINE;
    }

    private static String firstSentence(String text) {
        return text.split("(?<=\\.)\\s", 2)[0];
    }
}
