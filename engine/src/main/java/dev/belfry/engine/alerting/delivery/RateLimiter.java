package dev.belfry.engine.alerting.delivery;

import dev.belfry.rules.config.DestinationConfig.RateLimit;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps within a rate limit over a sliding window. An attempt counts from its start until a whole window after its end,
 * so the limit also holds by the receiver's clock.
 */
final class RateLimiter {
    private final @Nullable RateLimit limit;
    private final Deque<Instant> expiries = new ArrayDeque<>();

    RateLimiter(@Nullable RateLimit limit) {
        this.limit = limit;
    }

    /** How many attempts fit, those under way included. */
    int room(Instant now) {
        while (!expiries.isEmpty() && !expiries.getFirst().isAfter(now)) {
            expiries.removeFirst();
        }
        return limit == null ? Integer.MAX_VALUE : limit.count() - expiries.size();
    }

    /** The part of the limit that only critical pages may use, so that a flood of lesser messages delays none. */
    int reserve() {
        return limit == null ? 0 : limit.count() / 10;
    }

    void ended(Instant at) {
        if (limit != null) {
            expiries.addLast(at.plus(limit.per()));
        }
    }

    /** When there is more room, if the limit is what holds messages back. */
    Optional<Instant> easesAt(Instant now) {
        return room(now) > reserve() ? Optional.empty() : Optional.ofNullable(expiries.peekFirst());
    }
}
