package dev.belfry.rules.config;

import org.jspecify.annotations.Nullable;

/**
 * A query each of whose rows is a monitor.
 *
 * @param team who owns those monitors; null for the operator
 */
public record RuleTable(
        String name, String source, @Nullable String team, String sql) {}
