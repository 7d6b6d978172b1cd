package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.follow.FollowedFile.Place;
import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.listing.RotatedName;
import dev.belfry.engine.querying.source.files.listing.RotatedName.Style;
import dev.belfry.engine.querying.source.files.text.Content;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Chooses which of the files that a table does not know are to be read. */
final class NewFiles {
    private final FileTable table;
    private final Map<String, List<FollowedFile>> knownByLog;
    private final Map<String, List<FileVersion>> takenByLog = new HashMap<>();
    private final Map<FileVersion, String> heads = new HashMap<>();
    private final List<Found> chosen = new ArrayList<>();
    private final Set<FileVersion> passedOver = new HashSet<>();

    /** @param since rotations from before this are not needed */
    NewFiles(FileTable table, List<FollowedFile> known, Collection<Found> unknown, Instant since) throws IOException {
        this.table = table;
        this.knownByLog = known.stream()
                .filter(file -> file.place() != Place.GONE)
                .collect(Collectors.groupingBy(FollowedFile::name));
        // An original comes before its copies.
        Comparator<Found> originalsFirst = Comparator.comparing((Found file) -> file.rotation() != null)
                .thenComparing(file -> file.version().isCompressed());
        for (Found file : unknown.stream().sorted(originalsFirst).toList()) {
            List<FollowedFile> ofItsLog = knownByLog.getOrDefault(file.log(), List.of());
            List<FileVersion> taken = takenByLog.computeIfAbsent(
                    file.log(),
                    log -> new ArrayList<>(
                            ofItsLog.stream().map(FollowedFile::version).toList()));
            boolean rotated = isRotation(file, ofItsLog);
            if (!file.matched() && (!rotated || file.version().modified().isBefore(since))) {
                passedOver.add(file.version());
            } else if (!rotated || !isCopy(file.version(), taken)) {
                taken.add(file.version());
                chosen.add(file);
            }
        }
    }

    /** Rows are stored in this order, so that a window skips whole blocks of them. */
    List<Found> oldestFirst() {
        return chosen.stream()
                .sorted(Comparator.comparing(Found::matched)
                        .thenComparing(file ->
                                file.matched() ? Instant.EPOCH : file.version().modified())
                        .thenComparing(Found::name))
                .toList();
    }

    /** Those that are too old, or only named like a rotation. */
    Set<FileVersion> passedOver() {
        return passedOver;
    }

    /** By its name alone for a log. For an export, only once its file has been seen to be rotated to such a name. */
    private boolean isRotation(Found file, List<FollowedFile> ofItsLog) {
        if (file.rotation() == null) {
            return false;
        }
        boolean byLogrotate = file.isNamedAs(Style.LOGROTATE);
        if (byLogrotate ? DiskFollower.isNamedAsLog(table, file.log()) : file.isNamedAs(Style.DATED) && table.isLog()) {
            return true;
        }
        String shape = RotatedName.shape(file.name());
        return ofItsLog.stream()
                .anyMatch(known -> known.place() == Place.CURRENT
                        ? byLogrotate && mayHaveBeenCopiedUnseen(known, file)
                        : RotatedName.shape(known.version().name()).equals(shape));
    }

    /** A file that had only its header looks the same after rows were added to it, copied away and truncated. */
    private static boolean mayHaveBeenCopiedUnseen(FollowedFile known, Found copy) {
        return !known.hasRows()
                && copy.version().modified().isAfter(known.version().modified().minus(FileVersion.STILL_AFTER));
    }

    /** Whether it is a copy of one of the others, finished or not, as while a log is being rotated or compressed. */
    private boolean isCopy(FileVersion file, List<FileVersion> others) throws IOException {
        for (FileVersion other : others) {
            if (head(other).startsWith(head(file)) && Content.isCopy(file, other)) {
                return true;
            }
        }
        return false;
    }

    private String head(FileVersion file) throws IOException {
        String head = heads.get(file);
        if (head == null) {
            head = Content.head(file);
            heads.put(file, head);
        }
        return head;
    }
}
