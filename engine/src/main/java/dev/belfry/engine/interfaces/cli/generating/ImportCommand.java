package dev.belfry.engine.interfaces.cli.generating;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Selection;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.querying.dbt.DbtImport;
import dev.belfry.engine.querying.dbt.Manifest;
import dev.belfry.engine.querying.dbt.ManifestReader;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.read.config.Audience;
import dev.belfry.rules.yaml.TextFiles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(subcommands = ImportCommand.Dbt.class)
public final class ImportCommand {

    @Command(
            name = "dbt",
            abbreviateSynopsis = true,
            sortOptions = false,
            description = "Print a dbt project's source freshness and tests as a rule file.")
    static final class Dbt implements Subcommand {
        @Parameters(paramLabel = "MANIFEST", description = "The manifest.json in dbt's target folder.")
        Path file = Path.of("");

        @Option(
                names = "--who",
                paramLabel = "DESTINATION",
                required = true,
                split = ",",
                description = "Who is told. Required.")
        List<String> who = new ArrayList<>();

        @Option(
                names = "--warnings",
                paramLabel = "DESTINATION",
                split = ",",
                description = "Who is told of what only warns in dbt. Default: --who.")
        List<String> warnings = new ArrayList<>();

        @Option(
                names = "--select",
                paramLabel = "GLOB",
                split = ",",
                description =
                        "Models by name, source tables as SOURCE.TABLE, either as SCHEMA.TABLE, or owner:NAME. Default: all.")
        List<String> select = new ArrayList<>();

        @Option(
                names = "--zone",
                paramLabel = "ZONE",
                description = "The zone of time columns that have none. Default: UTC, as in dbt.")
        @Nullable
        ZoneId zone;

        @Option(names = "--source", paramLabel = "NAME", description = "Optional when there is only one.")
        @Nullable
        String source;

        @Override
        public Exit run(Context context) {
            SourceConfig chosen =
                    Objects.requireNonNull(context.config().sources().get(Selection.source(context, source)));
            Audience audience = new Audience(context.config().destinations(), List.of(chosen));
            Stream.concat(who.stream(), warnings.stream())
                    .forEach(typed -> CommandException.orBadUsage(() -> audience.allowed(Recipient.parse(typed))));
            Manifest manifest = CommandException.orBadUsage(() -> ManifestReader.read(file));
            DbtImport.Result result =
                    DbtImport.of(manifest, new DbtImport.Request(chosen, who, warnings, select, zone));
            if (result.monitors() == 0 && result.leftOut().isEmpty() && !select.isEmpty()) {
                throw CommandException.badUsage("no model or source with a test matches " + String.join(", ", select));
            }
            if (result.rules().getBytes(StandardCharsets.UTF_8).length > TextFiles.MAX_BYTES) {
                throw CommandException.badUsage(
                        "these %s do not fit in one rule file; import them in parts, with --select"
                                .formatted(Words.count(result.monitors(), "monitor")));
            }
            // Yaml has escaped every control character.
            context.terminal().out().print(result.rules());
            result.leftOut().forEach(one -> context.terminal().note("Left out " + one.name() + ": " + one.reason()));
            context.terminal()
                    .note(Words.plainCount(result.monitors(), "monitor") + ", "
                            + result.leftOut().size() + " left out");
            return Exit.FINE;
        }
    }
}
