package dev.belfry.notifiers.http;

import dev.belfry.notifiers.SendResult;
import java.time.Duration;
import java.util.Optional;

/** A request that gave no usable answer. Its message never holds a secret. */
public final class CallFailed extends Exception {
    private static final long serialVersionUID = 1L;

    private final transient SendResult result;

    public CallFailed(SendResult result) {
        super(result.failure().orElseThrow());
        this.result = result;
    }

    public SendResult result() {
        return result;
    }

    public String reason() {
        return result.failure().orElseThrow();
    }

    /** Whether trying again cannot help until someone changes something. */
    public boolean isRefusal() {
        return result instanceof SendResult.Rejected;
    }

    /** The service's {@code Retry-After}. */
    public Optional<Duration> retryAfter() {
        return Optional.ofNullable(result instanceof SendResult.RetryLater later ? later.after() : null);
    }
}
