package dev.belfry.engine.interfaces.demo;

import dev.belfry.rules.time.Schedule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Files that are loaded on a rhythm, for {@code watch}. One has stopped, and another has lost a column. */
final class Lake {
    private static final Duration HISTORY = Duration.ofDays(21);
    private static final Duration HOUR = Duration.ofHours(1);

    private final Path folder;
    private final Instant start;
    private final Map<String, Instant> written = new HashMap<>();

    Lake(Path folder, Instant start) throws IOException {
        this.folder = Files.createDirectory(folder);
        this.start = start;
    }

    /** Brings the files to what they hold at this instant. */
    void load(Instant now) {
        write("shipments", HOUR, now, true);
        write("accounts", Duration.ofDays(1), now, true);
        write("clicks", HOUR, Collections.min(List.of(now, start.minus(HOUR.multipliedBy(6)))), true);
        write("fx_rates", HOUR, now, now.isBefore(start.minus(HOUR.multipliedBy(2))));
    }

    private void write(String table, Duration every, Instant until, boolean hasAmount) {
        Schedule loads = new Schedule.Every(every);
        Instant last = loads.latest(until);
        if (last.equals(written.put(table, last))) {
            return;
        }
        StringBuilder csv = new StringBuilder(hasAmount ? "_loaded_at,amount\n" : "_loaded_at\n");
        for (Instant load = loads.next(start.minus(HISTORY)); !load.isAfter(last); load = loads.next(load)) {
            csv.append((load + (hasAmount ? ",100\n" : "\n")).repeat(5));
        }
        try {
            Files.setLastModifiedTime(
                    Files.writeString(folder.resolve(table + ".csv"), csv),
                    FileTime.from(last.minus(Duration.ofMinutes(1))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
