package dev.belfry.rules.model;

import org.jspecify.annotations.Nullable;

/**
 * Where a rule was written: its file, relative to the rules folder, and its own YAML.
 *
 * @param team who owns it; null for the operator
 */
public record Origin(
        String file, int line, String yaml, @Nullable String team) {
    /** The file and line, or the rule table and row. */
    public String place() {
        return RowPath.isRow(file) ? RowPath.shown(file) : file + ":" + line;
    }
}
