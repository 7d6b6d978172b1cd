package dev.belfry.rules.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A row of a rule table is read as a rule file in its team's folder, at a path such as {@code ads/table:own/late}. So
 * it has the team's rights, fails alone and keeps its last good version, as any file does.
 *
 * @param row its name; empty for the table as a whole
 */
public record RowPath(String table, String row) {
    private static final String MARK = "table:";
    private static final Pattern PATH = Pattern.compile("(?:^|/)" + MARK + "([^/]++)/([^/]*+)$");

    public static Optional<RowPath> of(String file) {
        if (!file.contains(MARK)) {
            return Optional.empty();
        }
        Matcher parts = PATH.matcher(file);
        return parts.find() ? Optional.of(new RowPath(parts.group(1), parts.group(2))) : Optional.empty();
    }

    public static boolean isRow(String file) {
        return of(file).isPresent();
    }

    /** How people are told of a file, or of a row. */
    public static String shown(String file) {
        return of(file).map(RowPath::toString).orElse(file);
    }

    /** @param team null for the operator */
    public String file(@Nullable String team) {
        return (team == null ? "" : team + "/") + MARK + table + "/" + row;
    }

    @Override
    public String toString() {
        return "rule table " + table + (row.isEmpty() ? "" : ", row " + row);
    }
}
