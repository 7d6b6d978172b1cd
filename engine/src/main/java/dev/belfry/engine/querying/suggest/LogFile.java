package dev.belfry.engine.querying.suggest;

import dev.belfry.engine.querying.source.files.FileSource;
import dev.belfry.engine.querying.source.files.format.Layouts;
import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.text.Content;
import dev.belfry.rules.config.LinePattern;
import dev.belfry.rules.config.SourceConfig.FileTable;
import dev.belfry.rules.config.SourceConfig.FileTable.Format;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The entry under {@code tables} that reads a file, going by its first lines.
 *
 * @param name of the table
 * @param pattern as it is typed
 */
public record LogFile(
        String name,
        Path path,
        @Nullable Format format,
        @Nullable String pattern) {
    private static final String TIME =
            "\\[?(?<time>\\d{4}[-/]\\d\\d[-/]\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?(?:Z| ?[-+]\\d\\d:?\\d\\d)?)\\]?";
    private static final String MESSAGE = "[\\s:|-]*(?<message>.*)";

    /** The level is optional, or a line without one would be taken for more of the line before it. */
    private static final List<String> LEVELS = List.of(
            "(?:.{0,60}?\\b(?<level>TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|FATAL|CRITICAL)\\b\\]?)?",
            "(?: \\[(?<level>[a-z]+)\\])?");

    /** Words that could not be a table's name without quotes, and are common as the name of a log. */
    private static final Set<String> RESERVED = Set.of("all", "default", "check", "order", "group", "table", "select");

    /** @throws IllegalArgumentException if it has nothing to go by */
    public static LogFile recognise(Path file) throws IOException {
        Path path = file.toAbsolutePath().normalize();
        FileVersion version = FileVersion.of(path).orElseThrow(() -> new NoSuchFileException(file.toString()));
        String name = tableName(String.valueOf(path.getFileName()));
        if (FileSource.isParquet(path.toString())) {
            return new LogFile(name, path, null, null);
        }
        List<String> head;
        try (Content content = Content.open(version)) {
            head = Layouts.head(content);
        }
        if (head.stream().allMatch(String::isBlank)) {
            throw new IllegalArgumentException(file + " is empty, so its format is not known");
        }
        Optional<Format> format = Layouts.recognise(version, head);
        if (format.isPresent() || !Layouts.isText(path.toString(), head)) {
            return new LogFile(name, path, format.orElse(null), null);
        }
        String pattern = pattern(head);
        return new LogFile(name, path, pattern == null ? Format.LINES : null, pattern);
    }

    public FileTable table() {
        return new FileTable(
                path.toString(), format, pattern == null ? null : LinePattern.parse(pattern), null, null, Map.of());
    }

    /** The part of the operator's file that defines a source with this table alone. */
    public String sources(String source) {
        return "sources:\n  " + Yaml.scalar(source) + ":\n    type: duckdb\n    tables:\n" + entry().indent(6);
    }

    private String entry() {
        // The operator's file would take ${ for the start of a variable.
        return Yaml.scalar(name) + ":\n  path: " + Yaml.scalar(path.toString().replace("${", "$${")) + "\n"
                + (format == null ? "" : "  format: " + format.name().toLowerCase(Locale.ROOT) + "\n")
                + (pattern == null ? "" : "  pattern: " + Yaml.scalar(pattern) + "\n");
    }

    /** Null unless the first line, or a fifth of all, start with a time. The others may be stack traces. */
    private static @Nullable String pattern(List<String> head) {
        Pattern time = Pattern.compile(TIME);
        List<String> entries =
                head.stream().filter(line -> time.matcher(line).lookingAt()).toList();
        if (entries.isEmpty() || (!head.get(0).equals(entries.get(0)) && entries.size() * 5 < head.size())) {
            return null;
        }
        for (String level : LEVELS) {
            Pattern pattern = Pattern.compile(TIME + level);
            long withLevel = entries.stream()
                    .map(pattern::matcher)
                    .filter(line -> line.lookingAt() && line.group("level") != null)
                    .count();
            if (withLevel * 2 >= entries.size()) {
                return TIME + level + MESSAGE;
            }
        }
        return TIME + MESSAGE;
    }

    private static String tableName(String file) {
        String name = file.toLowerCase(Locale.ROOT)
                .replaceAll("(?<=.)\\..*", "")
                .replaceAll("[^a-z0-9]+", "_")
                .replaceAll("^[\\d_]+|(_\\d*)+$", "");
        return name.isEmpty() ? "log" : RESERVED.contains(name) ? name + "_log" : name;
    }
}
