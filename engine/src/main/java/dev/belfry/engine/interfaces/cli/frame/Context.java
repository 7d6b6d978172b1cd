package dev.belfry.engine.interfaces.cli.frame;

import dev.belfry.engine.querying.evaluate.Families;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.RuleTable;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.ProblemsException;
import dev.belfry.rules.model.RowPath;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.Loaded;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import dev.belfry.rules.read.config.ConfigReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a command works with. Each part is made at its first use, and kept. */
public final class Context implements AutoCloseable {
    private final GlobalOptions options;
    private final Terminal terminal;
    private final Map<String, String> environment;
    private final InstantSource clock;
    private final Instant began;
    /** Every configuration read so far, so that old secrets stay masked. The last one is in force. */
    private final List<Config> configs = new CopyOnWriteArrayList<>();

    private @Nullable Sources sources;

    public Context(GlobalOptions options, Terminal terminal, Map<String, String> environment, InstantSource clock) {
        this.options = options;
        this.terminal = terminal;
        this.environment = environment;
        this.clock = clock;
        this.began = clock.instant().truncatedTo(ChronoUnit.SECONDS);
    }

    public Terminal terminal() {
        return terminal;
    }

    public Map<String, String> environment() {
        return environment;
    }

    public InstantSource clock() {
        return clock;
    }

    public boolean json() {
        return options.json();
    }

    /** Prints a command's result: the data with {@code --json}, and otherwise the text for people. */
    public void show(Object data, Consumer<Terminal> text) {
        if (json()) {
            terminal.printJson(data);
        } else {
            text.accept(terminal);
        }
    }

    public Path configFile() {
        return options.config();
    }

    public synchronized Config config() {
        if (configs.isEmpty()) {
            if (Files.notExists(configFile())) {
                throw CommandException.badUsage("there is no " + configFile()
                        + "; name your configuration with -c FILE, or start one with `belfry init`");
            }
            configs.add(ConfigReader.read(configFile(), environment::get));
        }
        return configs.get(configs.size() - 1);
    }

    /** Reads the file again, and puts it in force unless reading it or {@code check} throws. */
    public synchronized void rereadConfig(Consumer<Config> check) {
        Config fresh = ConfigReader.read(configFile(), environment::get);
        check.accept(fresh);
        if (!fresh.equals(config())) {
            configs.add(fresh);
        }
    }

    /**
     * The rules of the rule files and of the rule tables. A bad row is left out, with a note.
     *
     * @throws ProblemsException if any rule file has an error
     */
    public RuleSet rules() {
        return rules(config().rules());
    }

    public RuleSet rules(Path folder) {
        Loaded loaded = load(folder, true);
        if (!loaded.errorsInFiles().isEmpty()) {
            throw new ProblemsException(loaded.errorsInFiles());
        }
        loaded.errors().forEach(problem -> terminal.note(scrub(problem.toString())));
        return loaded.rules();
    }

    /** {@link #rules()} for a command that asks no source, and so reads no rule table. */
    public RuleSet rulesInFiles() {
        return load(config().rules(), false).strict();
    }

    /** The rules that load, and the problems, each with a path that opens from the working folder. */
    public Loaded load(Path folder, boolean withTables) {
        RuleFiles files = RuleFiles.scan(folder.toAbsolutePath());
        List<Problem> problems = new ArrayList<>();
        for (RuleTable table : withTables ? config().ruleTables().values() : List.<RuleTable>of()) {
            try {
                files = files.withRows(table, Families.texts(table, sources()));
            } catch (SourceException | ProblemsException e) {
                problems.add(Problem.error(table.fileOf(""), 1, 1, "it cannot be read: " + e.getMessage()));
            }
        }
        Loaded loaded = new RuleReader(config()).read(files, Map.of());
        problems.addAll(loaded.problems());
        return new Loaded(loaded.rules(), shown(folder, problems), loaded.accepted());
    }

    /** They close when the command ends. */
    public synchronized Sources sources() {
        if (sources == null) {
            sources = new Sources(config());
        }
        return sources;
    }

    public JavaPredicates javaPredicates() {
        return new JavaPredicates(config().plugins());
    }

    /** The start of the second in which the command began. */
    public Instant now() {
        return began;
    }

    public Instant orNow(@Nullable Instant given) {
        return Objects.requireNonNullElse(given, began);
    }

    /** Prints what could not be evaluated. The command has failed if there is anything to print. */
    public Exit endWith(List<String> failures) {
        failures.forEach(failure -> terminal.note(scrub(failure)));
        return Exit.of(!failures.isEmpty(), false);
    }

    /** Masks the secrets of the configuration. Before that is read, no secret is known to anything. */
    public String scrub(String text) {
        String clean = text;
        for (Config known : configs) {
            clean = known.scrub(clean);
        }
        return clean;
    }

    /** A path from the working folder if the file is under it, else from the root. */
    public static String shown(Path file) {
        Path here = Path.of("").toAbsolutePath();
        Path full = file.toAbsolutePath().normalize();
        return (full.startsWith(here) && !full.equals(here) ? here.relativize(full) : full).toString();
    }

    /** Problems in the files of a folder, each with its path as {@link #shown(Path)}. */
    public static List<Problem> shown(Path folder, List<Problem> problems) {
        return problems.stream()
                .map(found -> new Problem(
                        RowPath.isRow(found.file()) ? found.file() : shown(folder.resolve(found.file())),
                        found.line(),
                        found.column(),
                        found.cause(),
                        found.level()))
                .toList();
    }

    @Override
    public synchronized void close() {
        if (sources != null) {
            sources.close();
        }
    }
}
