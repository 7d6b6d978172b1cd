package dev.belfry.engine.alerting.daemon.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class SystemdTest {
    /** Prints what arrives on a Unix datagram socket, which Java cannot open. */
    private static final String LISTENER = """
            use IO::Socket::UNIX; $| = 1; alarm 60;
            $socket = IO::Socket::UNIX->new(Type => SOCK_DGRAM, Local => $ARGV[0]) or die $!;
            print "listening\\n";
            print "$message\\n" while defined $socket->recv($message, 4096);
            """;

    @Test
    @Timeout(60)
    void reportsReadinessThenLifeAsOftenAsTheWatchdogNeedsThenTheStop(@TempDir Path folder) throws IOException {
        assumeTrue(Files.exists(Path.of("/usr/bin/systemd-notify")), "needs systemd-notify");
        String socket = folder.resolve("notify").toString();
        AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2024-03-01T00:00:00Z"));
        Systemd systemd = new Systemd(Map.of("NOTIFY_SOCKET", socket, "WATCHDOG_USEC", "120000000"), now::get);
        Process listener = new ProcessBuilder("perl", "-e", LISTENER, socket).start();
        try (BufferedReader heard = listener.inputReader(StandardCharsets.UTF_8)) {
            assertThat(heard.readLine()).isEqualTo("listening");

            systemd.ready();
            for (int second = 0; second < 60; second++) {
                systemd.alive();
                now.set(now.get().plusSeconds(1));
            }
            systemd.stopping();

            assertThat(heard.lines().filter(line -> !line.startsWith("BARRIER")).limit(4))
                    .containsExactly("READY=1", "WATCHDOG=1", "WATCHDOG=1", "STOPPING=1");
        } finally {
            listener.destroy();
        }
    }
}
