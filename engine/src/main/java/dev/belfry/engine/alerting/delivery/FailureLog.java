package dev.belfry.engine.alerting.delivery;

import dev.belfry.engine.alerting.store.outbox.AttemptOutcome;
import dev.belfry.engine.alerting.store.outbox.Claim;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs how one destination fails: the first failure, then a line a minute, then the recovery. */
final class FailureLog {
    private static final Logger LOG = LoggerFactory.getLogger(FailureLog.class);
    private static final Duration QUIET_FOR = Duration.ofMinutes(1);

    /** The lines of one kind. */
    private static final class Series {
        private Instant loggedAt = Instant.EPOCH;
        private int unlogged;

        /** How the line ends, if it is time for one. */
        Optional<String> next(Instant now) {
            if (Duration.between(loggedAt, now).abs().compareTo(QUIET_FOR) < 0) {
                unlogged++;
                return Optional.empty();
            }
            String ending = unlogged == 0 ? "" : " (and " + unlogged + " more like it since the last such line)";
            loggedAt = now;
            unlogged = 0;
            return Optional.of(ending);
        }
    }

    private final Series retries = new Series();
    private final Series rejections = new Series();
    private boolean loggedAsFailing;

    void add(AttemptOutcome outcome) {
        Claim claim = outcome.claim();
        if (outcome.result() instanceof SendResult.Rejected) {
            rejections
                    .next(outcome.at())
                    .ifPresent(more -> LOG.error(
                            "{} rejected the {}, which will be retried: {}; see `belfry deliveries --failed`{}",
                            claim.to(),
                            what(claim),
                            outcome.error(),
                            more));
        } else if (outcome.result() instanceof SendResult.RetryLater) {
            retries.next(outcome.at()).ifPresent(more -> {
                LOG.warn(
                        "{} did not take the {}, which will be retried: {}{}",
                        claim.to(),
                        what(claim),
                        outcome.error(),
                        more);
                loggedAsFailing = true;
            });
        } else if (loggedAsFailing && claim.attempt() > 1) {
            LOG.info("{} answers again, and took the {} at attempt {}", claim.to(), what(claim), claim.attempt());
            loggedAsFailing = false;
        }
    }

    private static String what(Claim claim) {
        return Text.lowerCase(claim.event()) + " of " + claim.monitor();
    }
}
