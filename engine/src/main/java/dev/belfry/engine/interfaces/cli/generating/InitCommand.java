package dev.belfry.engine.interfaces.cli.generating;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.querying.suggest.LogFile;
import dev.belfry.engine.querying.suggest.LogSuggester;
import dev.belfry.engine.support.Resources;
import dev.belfry.notifiers.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

public final class InitCommand implements Subcommand {
    static final String LOG_SOURCE = "logs";
    static final String LOG_RECIPIENT = "oncall";

    private static final String WATCH = "rules/every-table.yaml";
    private static final String PASSWORD = "secrets/warehouse-password";
    private static final List<String> WRITTEN_AS_SHIPPED =
            List.of("belfry.yaml", WATCH, "rules/ingest.yaml", "rules/ingest.test.yaml");
    private static final String GITIGNORE = ".gitignore";
    private static final String NEXT = """
              belfry eval               what is wrong now
              belfry suggest job_runs   more monitors, from the table's history
              belfry test               the rule, on made-up rows
              belfry backtest           the pages that it would have sent last week
              belfry run                the daemon, which prints a page
            """;
    private static final String NEXT_FOR_LOG = """
              belfry eval       what is wrong now
              belfry backtest   the pages that it would have sent last week
              belfry run        the daemon, which prints a page
            """;

    private static final String NEXT_FOR_DATABASE = """
              belfry check --connect   whether Belfry can read the database
              belfry run               the daemon, which watches every table
              belfry coverage          what is watched, and what is still learning
            """;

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
                    "Where to write, by default the folder of the operator's file; and a log file to monitor in place of the sample.")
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
        LogFile log = logs.isEmpty() ? null : recognise(logs.get(0));
        if (url != null && log != null) {
            throw CommandException.badUsage("name a log file or --url, and not both");
        }
        Map<String, String> files = url != null
                ? databaseFiles(DatabaseUrl.parse(url))
                : log == null ? sampleFiles(context.clock().instant()) : logFiles(log);
        for (SchemaCommand.Kind kind : SchemaCommand.Kind.values()) {
            files.put("schemas/" + Text.lowerCase(kind) + ".json", kind.schema() + "\n");
        }
        files.put(GITIGNORE, "/state/\n");
        if (isTaken(home.resolve(GITIGNORE))) {
            files.remove(GITIGNORE);
        }
        files.keySet().forEach(name -> checkFree(home.resolve(name)));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = home.resolve(file.getKey());
            Files.createDirectories(path.toAbsolutePath().getParent());
            if (file.getKey().equals(PASSWORD)) {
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
        if (log != null) {
            (log.sources(LOG_SOURCE) + "\n" + files.get(ruleFileOf(log)) + "\n")
                    .lines()
                    .forEach(terminal::print);
        }
        terminal.print(Files.isSameFile(home, Path.of("")) ? "Next:" : "Next, in " + Context.shown(home) + ":");
        (url != null ? NEXT_FOR_DATABASE : log == null ? NEXT : NEXT_FOR_LOG)
                .lines()
                .forEach(terminal::print);
        return Exit.FINE;
    }

    private static Map<String, String> databaseFiles(DatabaseUrl database) throws IOException {
        Map<String, String> files = new LinkedHashMap<>();
        files.put(
                "belfry.yaml", Resources.text("/starter/database.yaml").replace("SOURCE", database.asSource(PASSWORD)));
        files.put(WATCH, Resources.text("/starter/" + WATCH));
        if (database.password() != null) {
            files.put("secrets/" + GITIGNORE, "*\n");
            files.put(PASSWORD, database.password());
        }
        return files;
    }

    static LogFile recognise(Path file) throws IOException {
        try {
            return LogFile.recognise(file);
        } catch (IllegalArgumentException e) {
            throw CommandException.badUsage(String.valueOf(e.getMessage()));
        }
    }

    private static Map<String, String> sampleFiles(Instant now) throws IOException {
        Map<String, String> files = new LinkedHashMap<>();
        for (String name : WRITTEN_AS_SHIPPED) {
            files.put(name, Resources.text("/starter/" + name));
        }
        files.put("sample/job_runs.csv", SampleLog.endingAt(now));
        return files;
    }

    private static Map<String, String> logFiles(LogFile log) throws IOException {
        Map<String, String> files = new LinkedHashMap<>();
        files.put("belfry.yaml", Resources.text("/starter/logs.yaml") + log.sources(LOG_SOURCE));
        files.put(
                ruleFileOf(log),
                CommandException.orBadUsage(() -> LogSuggester.ruleFile(log, LOG_SOURCE, LOG_RECIPIENT)));
        return files;
    }

    private static String ruleFileOf(LogFile log) {
        return "rules/" + log.name() + ".yaml";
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
