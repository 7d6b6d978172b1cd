package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.listing.Glob;
import dev.belfry.engine.querying.source.files.listing.RotatedName;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file that a table's path matches, or that lies beside one under a rotated name.
 *
 * @param rotation null unless its name is like a rotation of another's
 */
public record Found(
        FileVersion version, boolean matched, @Nullable RotatedName rotation) {
    /** @param earlier the names of logs that may be missing just now, in the middle of their rotation */
    public static List<Found> list(String path, Collection<String> earlier) throws IOException {
        List<FileVersion> matched = new Glob(path).files();
        Set<String> names = matched.stream().map(FileVersion::name).collect(Collectors.toSet());
        Set<String> logs = new HashSet<>(names);
        logs.addAll(earlier);
        logs.add(path);
        List<Found> found = new ArrayList<>();
        matched.forEach(file -> found.add(
                new Found(file, true, RotatedName.of(file.name(), logs).orElse(null))));
        for (Path folder : logs.stream()
                .map(log -> Path.of(log).resolveSibling(""))
                .collect(Collectors.toCollection(TreeSet::new))) {
            for (Path entry : entries(folder)) {
                Optional<RotatedName> rotation =
                        names.contains(entry.toString()) ? Optional.empty() : RotatedName.of(entry.toString(), logs);
                if (rotation.isPresent()) {
                    FileVersion.of(entry).ifPresent(file -> found.add(new Found(file, false, rotation.get())));
                }
            }
        }
        return found;
    }

    String name() {
        return version.name();
    }

    /** The name of the log that it is, or is a rotation of. */
    String log() {
        return rotation == null ? name() : rotation.log();
    }

    boolean isNamedAs(RotatedName.Style style) {
        return rotation != null && rotation.style() == style;
    }

    private static List<Path> entries(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (NoSuchFileException | NotDirectoryException | AccessDeniedException noneToSee) {
            return List.of();
        }
    }
}
