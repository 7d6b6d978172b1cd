package dev.belfry.rules.read;

import dev.belfry.rules.yaml.TextFiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a rule table as rule files. */
public final class RuleRows {
    private static final String NAME = "name";
    private static final String NAMELESS = "(no name)";
    private static final int LONGEST_NAME = 200;

    /** A cell of these is taken as it stands, since a colon or a star in plain text would mean something in YAML. */
    private static final Set<String> TEXT_KEYS = Set.of(NAME, "cron", "summary", "description", "runbook", "owner");

    private static final Pattern QUOTED = Pattern.compile("(?s)\"(?:[^\"\\\\]|\\\\.)*+\"");
    private static final Pattern NEEDS_ESCAPE = Pattern.compile("[\"\\\\\\p{Cc}\\p{Zl}\\p{Zp}]");
    private static final Pattern LINE_END = Pattern.compile("\\R");

    private RuleRows() {}

    /** The text for each name. Rows that differ and share a name share a text, and are refused as any two such monitors. */
    public static Map<String, String> texts(List<Map<String, @Nullable String>> rows) {
        Map<String, Set<String>> entries = new TreeMap<>();
        for (Map<String, @Nullable String> row : rows) {
            Map<String, String> cells = filled(row);
            if (!cells.isEmpty()) {
                entries.computeIfAbsent(nameOf(cells), unused -> new TreeSet<>())
                        .add(entry(cells));
            }
        }
        Map<String, String> texts = new TreeMap<>();
        entries.forEach((name, same) -> texts.put(name, TextFiles.composed("monitors:\n" + String.join("", same))));
        return texts;
    }

    /** An empty cell leaves its key out. */
    private static Map<String, String> filled(Map<String, @Nullable String> row) {
        Map<String, String> cells = new LinkedHashMap<>();
        row.forEach((column, cell) -> {
            String text = cell == null ? "" : cell.replace("\uFEFF", "");
            if (!text.isBlank() && !text.strip().equals("null")) {
                cells.put(column.strip().toLowerCase(Locale.ROOT), text);
            }
        });
        return cells;
    }

    private static String nameOf(Map<String, String> cells) {
        String name =
                cells.getOrDefault(NAME, NAMELESS).strip().replace("\"", "").replaceAll("[/\\p{Cc}]", "?");
        return name.isEmpty() ? NAMELESS : name.substring(0, Math.min(name.length(), LONGEST_NAME));
    }

    /** Every line of a cell is indented under its key, so no cell can set another key or start another monitor. */
    private static String entry(Map<String, String> cells) {
        var entry = new StringBuilder();
        cells.forEach((key, cell) -> {
            entry.append(entry.isEmpty() ? "  - " : "    ")
                    .append(key.matches("\\w+") ? key : quoted(key))
                    .append(":\n");
            boolean plainText =
                    TEXT_KEYS.contains(key) && !QUOTED.matcher(cell.strip()).matches();
            LINE_END.splitAsStream(plainText ? quoted(cell.strip()) : cell.stripTrailing())
                    .forEach(line -> entry.append("      ").append(line).append('\n'));
        });
        return entry.toString();
    }

    private static String quoted(String text) {
        return '"'
                + NEEDS_ESCAPE
                        .matcher(text)
                        .replaceAll(found ->
                                "\\\\u%04x".formatted((int) found.group().charAt(0)))
                + '"';
    }
}
