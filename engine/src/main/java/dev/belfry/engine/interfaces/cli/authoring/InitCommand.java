package dev.belfry.engine.interfaces.cli.authoring;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.support.Resources;
import dev.belfry.notifiers.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

public final class InitCommand implements Subcommand {
    private static final List<String> WRITTEN_AS_SHIPPED =
            List.of("belfry.yaml", "rules/ingest.yaml", "rules/ingest.test.yaml");
    private static final String GITIGNORE = ".gitignore";
    private static final String NEXT = """
              belfry eval               what is wrong now
              belfry suggest job_runs   more monitors, from the table's history
              belfry test               the rule, on made-up rows
              belfry backtest           the pages that it would have sent last week
              belfry run                the daemon, which prints a page
            """;

    @Parameters(arity = "0..1", paramLabel = "FOLDER", description = "Default: the folder of the operator's file.")
    @Nullable
    Path folder;

    @Override
    public Exit run(Context context) throws IOException {
        Path home = folder != null ? folder : context.configFile().resolveSibling("");
        Terminal terminal = context.terminal();
        Map<String, String> files = files(context.clock().instant());
        if (isTaken(home.resolve(GITIGNORE))) {
            files.remove(GITIGNORE);
        }
        files.keySet().forEach(name -> checkFree(home.resolve(name)));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = home.resolve(file.getKey());
            Files.createDirectories(path.toAbsolutePath().getParent());
            Files.writeString(path, file.getValue(), StandardOpenOption.CREATE_NEW);
            terminal.print("wrote " + Context.shown(path));
        }
        if (!files.containsKey(GITIGNORE)) {
            terminal.print("kept " + Context.shown(home.resolve(GITIGNORE)) + "; add /state/ to it");
        }
        terminal.print("");
        terminal.print(Files.isSameFile(home, Path.of("")) ? "Next:" : "Next, in " + Context.shown(home) + ":");
        NEXT.lines().forEach(terminal::print);
        return Exit.FINE;
    }

    private static Map<String, String> files(Instant now) throws IOException {
        Map<String, String> files = new LinkedHashMap<>();
        for (String name : WRITTEN_AS_SHIPPED) {
            files.put(name, Resources.text("/starter/" + name));
        }
        files.put("sample/job_runs.csv", SampleLog.endingAt(now));
        for (SchemaCommand.Kind kind : SchemaCommand.Kind.values()) {
            files.put("schemas/" + Text.lowerCase(kind) + ".json", kind.schema() + "\n");
        }
        files.put(GITIGNORE, "/state/\n");
        return files;
    }

    private static void checkFree(Path file) {
        if (isTaken(file)) {
            throw inTheWay(file, "exists");
        }
        for (Path above = file.getParent(); above != null; above = above.getParent()) {
            if (isTaken(above) && !Files.isDirectory(above)) {
                throw inTheWay(above, "is not a folder");
            }
        }
    }

    private static boolean isTaken(Path path) {
        return Files.exists(path, LinkOption.NOFOLLOW_LINKS);
    }

    private static CommandException inTheWay(Path path, String cause) {
        return CommandException.badUsage(Context.shown(path) + " " + cause
                + ", so nothing was written; name a new folder, as in \"belfry init monitoring\"");
    }
}
