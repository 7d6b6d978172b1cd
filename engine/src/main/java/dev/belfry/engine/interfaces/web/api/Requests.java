package dev.belfry.engine.interfaces.web.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.interfaces.web.route.Inputs;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bodies of the API's requests. */
public final class Requests {
    private static final Duration FURTHEST_START = Duration.ofDays(366);

    private Requests() {}

    /** A request about some alerts. A part that is left out matches every alert. */
    interface AboutAlerts {
        @Nullable
        String monitor();

        @Nullable
        String source();

        @Nullable
        Key key();

        @Nullable
        Map<String, String> labels();

        /** Refuses a request that names nothing, which is more likely a slip than a wish to change everything. */
        default Selector selector() {
            var selector = new Selector(
                    Objects.requireNonNullElse(monitor(), "*"),
                    source(),
                    Objects.requireNonNullElse(key(), Key.EMPTY),
                    Objects.requireNonNullElse(labels(), Map.of()));
            if (monitor() == null && selector.equals(Selector.of("*"))) {
                throw new Refusal("name a monitor, source, key or label; the monitor * means all of them");
            }
            return selector;
        }
    }

    public record Acknowledge(
            @Nullable String monitor,
            @Nullable String source,
            @Nullable Key key,
            @Nullable Map<String, String> labels,
            @Nullable String author,
            @Nullable String note)
            implements AboutAlerts {}

    public record Forget(
            @Nullable String monitor,
            @Nullable String source,
            @Nullable Key key,
            @Nullable Map<String, String> labels,
            @Nullable String author)
            implements AboutAlerts {}

    /** @param verifier shows that the code was asked for by the same command line */
    public record LoginCode(@Nullable String code, @Nullable String verifier) {}

    public record Acknowledged(String id, String monitor, String source, Key key) {
        static Acknowledged of(Alert alert) {
            return new Acknowledged(
                    alert.id(), alert.monitor().name(), alert.monitor().source(), alert.fullKey());
        }
    }

    /** @param at picks what was firing then */
    public record Mark(
            @Nullable String monitor,
            @Nullable String source,
            @Nullable Key key,
            @Nullable Map<String, String> labels,
            @Nullable String author,
            @Nullable String mark,
            @Nullable Instant at,
            @Nullable String note)
            implements AboutAlerts {}

    /** It ends after {@code for}, or at {@code until}. */
    public record Silence(
            @Nullable String monitor,
            @Nullable String source,
            @Nullable Key key,
            @Nullable Map<String, String> labels,
            @Nullable String author,
            @Nullable String reason,
            @JsonProperty("for") @Nullable String length,
            @Nullable Instant from,
            @Nullable Instant until)
            implements AboutAlerts {

        Instant start(Instant now) {
            if (from != null && (from.isBefore(now.minus(FURTHEST_START)) || from.isAfter(now.plus(FURTHEST_START)))) {
                throw new Refusal("a silence must start within a year of now");
            }
            return Objects.requireNonNullElse(from, now);
        }

        Instant end(Instant start) {
            if (length != null && until == null) {
                return start.plus(Inputs.duration(length, "for"));
            }
            if (until != null && length == null) {
                return until;
            }
            throw new Refusal("a silence must end: give either for, such as 2h, or until");
        }
    }
}
