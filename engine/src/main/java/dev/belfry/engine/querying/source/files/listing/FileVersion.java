package dev.belfry.engine.querying.source.files.listing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A file or an S3 object, as a listing shows it.
 *
 * @param identity what a file keeps when it is renamed, or an object's ETag
 */
public record FileVersion(String name, long size, Instant modified, String identity) {
    /** Longer than a writer's pause within a line, and than a tick of the coarsest file clock. */
    public static final Duration STILL_AFTER = Duration.ofSeconds(3);

    /** Empty if there is no such file, as when it was rotated away a moment ago. */
    public static Optional<FileVersion> of(Path path) throws IOException {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return Optional.of(new FileVersion(
                            path.toString(),
                            file.size(),
                            file.lastModifiedTime().toInstant(),
                            String.valueOf(file.fileKey())))
                    .filter(version -> file.isRegularFile());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    public Path path() {
        return Path.of(name);
    }

    public boolean isCompressed() {
        return name.regionMatches(true, name.length() - 3, ".gz", 0, 3) && size > 0;
    }

    public boolean isStill(Instant now) {
        return Duration.between(modified, now).abs().compareTo(STILL_AFTER) >= 0;
    }

    /** Whether this is the other, untouched except perhaps for its name. */
    public boolean isUnchanged(FileVersion other) {
        return identity.equals(other.identity) && size == other.size && modified.equals(other.modified);
    }
}
