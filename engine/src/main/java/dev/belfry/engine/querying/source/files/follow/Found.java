package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.listing.Glob;
import dev.belfry.engine.querying.source.files.listing.RotatedName;
import dev.belfry.engine.support.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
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
            for (Path entry : Folders.entries(folder)) {
                Optional<RotatedName> rotation =
                        names.contains(entry.toString()) ? Optional.empty() : RotatedName.of(entry.toString(), logs);
                if (rotation.isPresent()) {
                    FileVersion.of(entry).ifPresent(file -> found.add(new Found(file, false, rotation.get())));
                }
            }
        }
        return found;
    }

    /**
     * Each file once, though a link to it matches too, and with the known files that are still near under
     * any other name, as after {@code mv app.log app.old} or when a link has moved on to the next day's file.
     */
    static List<Found> listWithMoved(String path, List<FollowedFile> known) throws IOException {
        List<Found> listed = list(path, known.stream().map(FollowedFile::name).toList());
        Map<String, Found> byIdentity = new LinkedHashMap<>();
        listed.forEach(
                file -> byIdentity.merge(file.version.identity(), file, (one, other) -> one.matched ? one : other));
        Set<Path> searched = new HashSet<>();
        Map<String, FileVersion> near = new HashMap<>();
        for (FollowedFile file : known) {
            String identity = file.version().identity();
            if (file.place() != FollowedFile.Place.GONE && !byIdentity.containsKey(identity)) {
                Path log = Path.of(file.name());
                Path target = Files.isSymbolicLink(log) ? log.resolveSibling(Files.readSymbolicLink(log)) : log;
                for (Path folder : List.of(log.resolveSibling(""), target.resolveSibling(""))) {
                    for (Path entry : searched.add(folder) ? Folders.entries(folder) : List.<Path>of()) {
                        if (Files.isRegularFile(entry)) {
                            FileVersion.of(entry).ifPresent(version -> near.put(version.identity(), version));
                        }
                    }
                }
                FileVersion moved = near.get(identity);
                if (moved != null) {
                    byIdentity.put(
                            identity, new Found(moved, false, new RotatedName(file.name(), RotatedName.Style.OTHER)));
                }
            }
        }
        return List.copyOf(byIdentity.values());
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
}
