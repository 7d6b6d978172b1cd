package dev.belfry.engine.alerting.daemon.health;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells systemd how the daemon is doing, and does nothing elsewhere. The JDK has no Unix datagram sockets, so the
 * messages go through {@code systemd-notify}, which is installed wherever they are wanted.
 */
public final class Systemd {
    private static final Logger LOG = LoggerFactory.getLogger(Systemd.class);
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int SIGNS_PER_WATCHDOG = 4;

    private final @Nullable String socket;
    private final @Nullable Duration watchdog;
    private final InstantSource clock;
    private Instant lastSign = Instant.EPOCH;

    public Systemd(Map<String, String> environment, InstantSource clock) {
        String microseconds = environment.get("WATCHDOG_USEC");
        this.socket = environment.get("NOTIFY_SOCKET");
        this.watchdog = microseconds == null ? null : Duration.of(Long.parseLong(microseconds), ChronoUnit.MICROS);
        this.clock = clock;
    }

    public void ready() {
        send("READY=1");
    }

    /** Call it often while the daemon makes progress; it sends only as often as the watchdog needs. */
    public synchronized void alive() {
        Instant now = clock.instant();
        if (watchdog != null
                && Duration.between(lastSign, now).abs().compareTo(watchdog.dividedBy(SIGNS_PER_WATCHDOG)) >= 0) {
            lastSign = now;
            send("WATCHDOG=1");
        }
    }

    public void stopping() {
        send("STOPPING=1");
    }

    private void send(String message) {
        if (socket == null) {
            return;
        }
        ProcessBuilder command = new ProcessBuilder("systemd-notify", message).inheritIO();
        command.environment().put("NOTIFY_SOCKET", socket);
        try {
            Process process = command.start();
            if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                process.destroy();
            }
        } catch (IOException e) {
            LOG.warn("Cannot send {} to systemd: {}", message, e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
