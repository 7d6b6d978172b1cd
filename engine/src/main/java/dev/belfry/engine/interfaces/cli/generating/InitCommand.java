package dev.belfry.engine.interfaces.cli.generating;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.notifiers.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

public final class InitCommand implements Subcommand {
    private static final String GITIGNORE = ".gitignore";

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "Watch every table of this PostgreSQL or MySQL database, in place of the sample.")
    @Nullable
    String url;

    @Parameters(
            arity = "0..2",
            paramLabel = "FOLDER|LOG",
            description =
                    "The folder to write, by default the current one. Add a log file to monitor it in place of the sample.")
    List<Path> paths = new ArrayList<>();

    @Override
    public Exit run(Context context) throws IOException {
        Map<Boolean, List<Path>> byKind = paths.stream().collect(Collectors.partitioningBy(Files::isRegularFile));
        List<Path> logs = byKind.getOrDefault(true, List.of());
        List<Path> folders = byKind.getOrDefault(false, List.of());
        if (logs.size() > 1 || folders.size() > 1) {
            throw CommandException.badUsage("name at most one folder, and one log file that exists");
        }
        Path home = folders.isEmpty() ? context.configFile().resolveSibling("") : folders.get(0);
        if (home.toString().matches("(?i).*\\.(log|jsonl|ndjson|csv|gz)") && Files.notExists(home)) {
            throw CommandException.badUsage("there is no file " + home);
        }
        Terminal terminal = context.terminal();
        if (url != null && !logs.isEmpty()) {
            throw CommandException.badUsage("name a log file or --url, and not both");
        }
        Starter starter = url != null
                ? Starter.forDatabase(DatabaseUrl.parse(url))
                : logs.isEmpty() ? Starter.forSample(context.now()) : Starter.forLog(logs.get(0));
        Map<String, String> files = new LinkedHashMap<>(starter.files());
        for (SchemaCommand.Kind kind : SchemaCommand.Kind.values()) {
            files.put("schemas/" + Text.lowerCase(kind) + ".json", kind.schema() + "\n");
        }
        if (!isTaken(home.resolve(GITIGNORE))) {
            files.put(GITIGNORE, "/state/\n");
        }
        files.keySet().forEach(name -> checkFree(home.resolve(name)));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = home.resolve(file.getKey());
            Files.createDirectories(path.toAbsolutePath().getParent());
            if (file.getKey().equals(Starter.PASSWORD_FILE)) {
                Files.createFile(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            } else {
                Files.createFile(path);
            }
            Files.writeString(path, file.getValue());
            terminal.print("wrote " + Context.shown(path));
        }
        if (!files.containsKey(GITIGNORE)) {
            terminal.print("kept " + Context.shown(home.resolve(GITIGNORE)) + "; add /state/ to it");
        }
        terminal.print("");
        starter.preview().lines().forEach(terminal::print);
        terminal.print(Files.isSameFile(home, Path.of("")) ? "Next:" : "Next, in " + Context.shown(home) + ":");
        starter.next().lines().forEach(terminal::print);
        return Exit.FINE;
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
