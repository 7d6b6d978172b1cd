package dev.belfry.rules.config;

import dev.belfry.rules.model.RowPath;
import org.jspecify.annotations.Nullable;

/**
 * A query each of whose rows is a monitor.
 *
 * @param team who owns those monitors; null for the operator
 */
public record RuleTable(
        String name, String source, @Nullable String team, String sql) {
    public static final int MAX_ROWS = 10_000;

    /** In all its cells together, which is about as much as one rule file may hold. */
    public static final int MAX_CHARACTERS = 16_000_000;

    /** @param row its name; empty for the table as a whole */
    public String fileOf(String row) {
        return new RowPath(name, row).file(team);
    }
}
