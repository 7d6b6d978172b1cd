package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.listing.RotatedName;
import dev.belfry.engine.querying.source.files.listing.RotatedName.Style;
import dev.belfry.engine.querying.source.files.text.Content;
import dev.belfry.engine.querying.source.files.text.Fingerprint;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs the files that a table knows with the files that are there now. Each gets at most one partner. */
final class Recognition {
    /** Whether the file still starts with what was read from the known one. */
    interface Continuity {
        boolean holds(FollowedFile known, FileVersion file) throws IOException;
    }

    private interface Test {
        boolean pairs(FollowedFile known, Found file) throws IOException;
    }

    private final Predicate<FollowedFile> isLog;
    private final Set<FileVersion> passedOver;
    private final Continuity continuity;
    private final Map<String, List<Found>> byIdentity;
    private final Map<String, List<Found>> byName = new HashMap<>();
    private final Map<Integer, Found> partners = new HashMap<>();
    private final Set<Found> unpaired;

    /** @param passedOver files that were seen before and were not wanted, and so are not a lost file come back */
    Recognition(
            Predicate<FollowedFile> isLog,
            List<FollowedFile> known,
            List<Found> found,
            Set<FileVersion> passedOver,
            Continuity continuity)
            throws IOException {
        this.isLog = isLog;
        this.unpaired = new LinkedHashSet<>(found);
        this.passedOver = passedOver;
        this.continuity = continuity;
        this.byIdentity = found.stream()
                .collect(Collectors.groupingBy(file -> file.version().identity()));
        // A plain file comes before its compressed twin, which may be unfinished.
        found.stream()
                .sorted(Comparator.comparing(file -> file.version().isCompressed()))
                .forEach(file -> Stream.of(file.name(), file.log(), RotatedName.uncompressed(file.name()))
                        .distinct()
                        .forEach(name -> byName.computeIfAbsent(name, none -> new ArrayList<>())
                                .add(file)));
        // Every file of a log may start with the same header, so those of which most is known choose first.
        List<FollowedFile> longestFirst = known.stream()
                .sorted(Comparator.comparingLong(file -> -file.progress().read().length()))
                .toList();
        pairAll(longestFirst.stream().filter(FollowedFile::hasRows).toList());
        pairAll(longestFirst.stream().filter(file -> !file.hasRows()).toList());
    }

    private void pairAll(List<FollowedFile> known) throws IOException {
        List<FollowedFile> present = known.stream()
                .filter(file -> file.place() != FollowedFile.Place.GONE)
                .toList();

        // The same file, perhaps renamed. A new file may get the identity of a deleted one, so the content must agree.
        pair(
                present,
                old -> byIdentity.get(old.version().identity()),
                (old, file) -> (isLog.test(old) || mayBecome(old, file)) && continuity.holds(old, file.version()));
        // A copy: compressed, made before a truncation, or written anew with more lines.
        pair(
                known,
                old -> byName.get(old.name()),
                (old, file) -> old.progress().read().length() > 0
                        && mayBecome(old, file)
                        && !(old.place() == FollowedFile.Place.GONE && passedOver.contains(file.version()))
                        && continuity.holds(old, file.version()));
        // A copy that lacks the lines which were written, and read, between the copying and the truncation.
        pair(
                present,
                old -> byName.get(old.name()),
                (old, file) -> file.rotation() != null
                        && !(old.place() == FollowedFile.Place.CURRENT
                                && file.name().equals(old.version().name()))
                        && mayBecome(old, file)
                        && isShortCopy(old.progress().read(), file.version()));
    }

    @Nullable
    Found partnerOf(FollowedFile known) {
        return partners.get(known.id());
    }

    Collection<Found> unpaired() {
        return unpaired;
    }

    /** An export that is put aside under a dated name has been replaced, and not rotated. */
    private boolean mayBecome(FollowedFile known, Found file) {
        if (file.name().equals(known.version().name())) {
            return true;
        }
        if (file.rotation() == null) {
            return false;
        }
        return (file.log().equals(known.name())
                        || RotatedName.uncompressed(file.name()).equals(known.name()))
                && (isLog.test(known) || file.isNamedAs(Style.LOGROTATE));
    }

    private void pair(List<FollowedFile> known, Function<FollowedFile, @Nullable List<Found>> candidates, Test test)
            throws IOException {
        for (FollowedFile old : known) {
            List<Found> files = partners.containsKey(old.id()) ? null : candidates.apply(old);
            for (Found file : Objects.requireNonNullElse(files, List.<Found>of())) {
                if (unpaired.contains(file)
                        && test.pairs(old, file)
                        && (old.hasRows() || !isCopyOfAnother(old, file))) {
                    partners.put(old.id(), file);
                    unpaired.remove(file);
                    break;
                }
            }
        }
    }

    /** A header alone is the start of every file, also of a copy that is being made of another. */
    private boolean isCopyOfAnother(FollowedFile known, Found file) throws IOException {
        if (file.rotation() == null || file.version().isUnchanged(known.version())) {
            return false;
        }
        for (Found other : byName.getOrDefault(file.log(), List.of())) {
            boolean mayBeOriginal = !other.equals(file) && (other.rotation() == null || !unpaired.contains(other));
            if (mayBeOriginal && Content.isCopy(file.version(), other.version())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isShortCopy(Fingerprint read, FileVersion file) throws IOException {
        try (Content content = Content.open(file)) {
            String head = content.sample(0, Fingerprint.SAMPLE);
            return !head.isEmpty()
                    && read.head().startsWith(head)
                    && content.sample(read.length() - 1, 1).isEmpty();
        }
    }
}
