package dev.belfry.engine.interfaces.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** The log of some queues that back up and drain in turn, so that there is always an alert to watch. */
final class Queues {
    private static final int KEPT_LINES = 90;
    private static final int CYCLE_SECONDS = 45;
    private static final int JAM_SECONDS = 4;

    /** @param jamsAt in seconds into each cycle */
    private record Queue(String name, int usualDepth, int jamsAt) {}

    private static final List<Queue> QUEUES =
            List.of(new Queue("orders", 220, 0), new Queue("invoices", 90, 12), new Queue("clicks", 400, 26));

    private final Path file;
    private final Deque<String> lines = new ArrayDeque<>();
    private final Random noise = new Random(1);
    private @Nullable Instant start;

    Queues(Path file) {
        this.file = file;
    }

    void log(Instant now) throws IOException {
        start = Objects.requireNonNullElse(start, now);
        long second = Duration.between(start, now).toSeconds() % CYCLE_SECONDS;
        for (Queue queue : QUEUES) {
            long jammedFor = second - queue.jamsAt();
            long backlog = jammedFor >= 0 && jammedFor < JAM_SECONDS ? 1_200 + 300 * jammedFor : 0;
            lines.add("{\"at\": \"%s\", \"queue\": \"%s\", \"depth\": %s}"
                    .formatted(now, queue.name(), queue.usualDepth() + backlog + noise.nextInt(80)));
        }
        while (lines.size() > KEPT_LINES) {
            lines.removeFirst();
        }
        Files.move(Files.write(file.resolveSibling("queues.next"), lines), file, StandardCopyOption.ATOMIC_MOVE);
    }
}
