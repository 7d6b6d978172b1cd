package dev.belfry.engine.interfaces.cli.frame;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every command takes, before or after its name. */
public final class GlobalOptions {
    private final Map<String, String> environment;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "The configuration. Default: BELFRY_CONFIG, or belfry.yaml.")
    private @Nullable Path config;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print results as JSON.")
    private @Nullable Boolean json;

    @Option(
            names = "--log-format",
            paramLabel = "FORMAT",
            scope = ScopeType.INHERIT,
            description = "plain (default) or json.")
    private @Nullable String logFormat;

    @Option(
            names = "--log-level",
            paramLabel = "LEVEL",
            scope = ScopeType.INHERIT,
            description = "debug, info (default), warn or error.")
    private @Nullable String logLevel;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    public GlobalOptions(Map<String, String> environment) {
        this.environment = environment;
    }

    Path config() {
        return config != null ? config : Path.of(variable("BELFRY_CONFIG", "belfry.yaml"));
    }

    boolean json() {
        return Objects.requireNonNullElse(json, false);
    }

    public String logFormat() {
        String word = logFormat != null ? logFormat : variable("BELFRY_LOG_FORMAT", "plain");
        return oneOf("log format", word, "plain", "json");
    }

    public String logLevel() {
        String word = logLevel != null ? logLevel : variable("BELFRY_LOG_LEVEL", "info");
        return oneOf("log level", word, "debug", "info", "warn", "error");
    }

    private String variable(String name, String otherwise) {
        String value = environment.getOrDefault(name, "");
        return value.isEmpty() ? otherwise : value;
    }

    private static String oneOf(String kind, String word, String... known) {
        String folded = word.toLowerCase(Locale.ROOT);
        if (!List.of(known).contains(folded)) {
            throw CommandException.badUsage(
                    "\"" + word + "\" is not a " + kind + "; choose from " + String.join(", ", known));
        }
        return folded;
    }
}
