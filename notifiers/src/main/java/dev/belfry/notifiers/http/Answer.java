package dev.belfry.notifiers.http;

import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.SendResult.Delivered;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.SendResult.RetryLater;
import dev.belfry.notifiers.text.Redactor;
import java.time.Duration;
import java.util.Optional;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/** What a service answered. */
public record Answer(
        String service,
        int status,
        String body,
        Headers headers,
        @Nullable Duration retryAfter,
        Redactor redactor) {

    public static boolean isTransient(int status) {
        return status == 408 || status == 425 || status == 429 || status >= 500;
    }

    /** A {@code Retry-After} header, if it counts seconds. */
    public static Optional<Duration> seconds(String header) {
        return header.matches("\\d{1,9}") ? Optional.of(Duration.ofSeconds(Long.parseLong(header))) : Optional.empty();
    }

    public boolean isSuccess() {
        return status / 100 == 2;
    }

    /** @param reason as for {@link #result} */
    public void requireSuccess(String reason) throws CallFailed {
        if (!isSuccess()) {
            throw new CallFailed(result(reason));
        }
    }

    /** As {@link #result}, for a service that never answers with a web page, as a proxy or a wrong URL may. */
    public SendResult apiResult(String reason) {
        return isSuccess() && body.stripLeading().startsWith("<")
                ? new RetryLater("the answer is a web page, and not from " + service + ": check the URL and any proxy")
                : result(reason);
    }

    /**
     * What the status alone means.
     *
     * @param reason the part of the body that explains a failure, or nothing
     */
    public SendResult result(String reason) {
        if (isSuccess()) {
            return new Delivered(null);
        }
        String cause = service + " answered HTTP " + status;
        if (status / 100 == 3) {
            return new Rejected(cause + ": redirects are not followed, so configure the final URL");
        }
        if (!reason.isBlank()) {
            cause += ": " + redactor.clean(reason);
        }
        return isTransient(status) ? new RetryLater(cause, retryAfter, null) : new Rejected(cause);
    }
}
