package dev.belfry.engine.interfaces.cli.generating;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.TextTable;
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
        List<Packs.Pack> packs = name == null ? Packs.all() : List.of(named(name));
        if (context.json()) {
            context.terminal().printJson(packs);
        } else if (name == null) {
            TextTable table = new TextTable("PACK", "NEEDS", "DESCRIPTION");
            packs.forEach(pack ->
                    table.row(pack.name(), String.join(", ", pack.required()), firstSentence(pack.description())));
            context.terminal().print(table);
        } else {
            packs.get(0).yaml().lines().forEach(context.terminal()::print);
        }
        return Exit.FINE;
    }

    private static Packs.Pack named(String name) {
        return CommandException.orBadUsage(() -> Packs.show(name));
    }

    private static String firstSentence(String text) {
        return text.split("(?<=\\.)\\s", 2)[0];
    }
}
