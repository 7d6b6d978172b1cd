package dev.belfry.engine.querying.source.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What tells that a file has changed.
 *
 * @param settled whether it is older than the coarsest file clock. Until then it could be written again under the same
 *     time and size, so it counts as changed once more as it settles.
 */
record FileVersion(
        Path path, long size, FileTime modified, @Nullable Object identity, boolean settled) {
    private static final Duration COARSEST_CLOCK = Duration.ofSeconds(2);

    static FileVersion of(Path path, Instant now) throws IOException {
        BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
        boolean settled =
                file.lastModifiedTime().toInstant().plus(COARSEST_CLOCK).isBefore(now);
        return new FileVersion(path, file.size(), file.lastModifiedTime(), file.fileKey(), settled);
    }
}
