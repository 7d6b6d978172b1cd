package dev.belfry.engine.querying.plan.policy;

import dev.belfry.rules.model.Monitor;
import java.time.Instant;

/**
 * The old rows of a table changed although its monitor says {@code append_only}.
 *
 * @param message for operators; it holds no value from the table
 */
public record BrokenPromise(Monitor monitor, Instant found, String message) {}
