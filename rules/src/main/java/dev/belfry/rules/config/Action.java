package dev.belfry.rules.config;

import dev.belfry.rules.destinations.Settings;
import dev.belfry.rules.environment.Deferred;

/** A remedy that the operator offers to monitors. */
public sealed interface Action {
    /** @param sql may hold the alert's key as variables */
    record Sql(String source, String sql) implements Action {}

    record Http(Deferred<Settings> webhook) implements Action {}
}
