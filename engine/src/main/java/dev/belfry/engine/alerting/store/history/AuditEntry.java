package dev.belfry.engine.alerting.store.history;

import java.time.Instant;
import java.util.Set;

/**
 * One thing that someone did.
 *
 * @param via what showed who they are, such as "sign-in" or "the token of ads"
 * @param action a verb, such as "silenced"
 * @param teams whose monitors it concerns, and so who may see it besides the operator
 */
public record AuditEntry(Instant at, String who, String via, String action, String subject, Set<String> teams) {}
