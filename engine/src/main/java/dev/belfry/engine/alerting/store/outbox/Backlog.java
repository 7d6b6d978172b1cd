package dev.belfry.engine.alerting.store.outbox;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one destination is owed, across all nodes.
 *
 * @param oldest the time of the oldest queued message
 * @param failed how many messages it rejected
 * @param lastError the latest failure among the messages that are queued or rejected
 * @param failingSince the first failure of a message that is still being retried
 */
public record Backlog(
        String destination,
        long queued,
        @Nullable Instant oldest,
        long failed,
        @Nullable String lastError,
        @Nullable Instant failingSince) {}
