package dev.belfry.engine.alerting.daemon.health;

import dev.belfry.rules.environment.Secret;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls a dead man's switch, so that someone hears when Belfry itself has stopped. */
public record Heartbeat(Secret url, Supplier<Optional<String>> standstill) {
    private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);
    private static final int TIMEOUT_MILLIS = 10_000;

    public void beat() {
        Optional<String> cause = standstill.get();
        if (cause.isPresent()) {
            LOG.warn("the heartbeat is withheld: {}", cause.get());
            return;
        }
        try {
            var call = (HttpURLConnection) URI.create(url.reveal()).toURL().openConnection();
            call.setConnectTimeout(TIMEOUT_MILLIS);
            call.setReadTimeout(TIMEOUT_MILLIS);
            int status = call.getResponseCode();
            call.disconnect();
            if (status / 100 != 2) {
                LOG.warn("the heartbeat was answered with HTTP {}", status);
            }
        } catch (IOException e) {
            // Its message may quote the address, which is a secret.
            LOG.warn("the heartbeat did not get through: {}", e.getClass().getSimpleName());
        }
    }
}
