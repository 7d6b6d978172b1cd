package dev.belfry.engine.interfaces.cli.generating;

import dev.belfry.engine.alerting.replay.ruletest.TestFiles;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.rules.read.Schemas;
import picocli.CommandLine.Parameters;

public final class SchemaCommand implements Subcommand {
    enum Kind {
        CONFIG,
        RULES,
        TEST;

        String schema() {
            return switch (this) {
                case CONFIG -> Schemas.config();
                case RULES -> Schemas.rules();
                case TEST -> TestFiles.schema();
            };
        }
    }

    @Parameters(paramLabel = "rules|config|test", description = "The kind of file.")
    Kind kind = Kind.RULES;

    @Override
    public Exit run(Context context) {
        kind.schema().lines().forEach(context.terminal()::print);
        return Exit.FINE;
    }
}
