package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.follow.FollowedFile.Place;
import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.listing.RotatedName.Style;
import dev.belfry.engine.querying.source.files.text.Content;
import dev.belfry.engine.querying.source.files.text.Fingerprint;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Follows files on disk through growth and rotation. A log keeps its rows when its file has gone, and an export does
 * not. A file is a log if its table has a format or a pattern, if it was rotated, or if it was seen to grow.
 */
public final class DiskFollower implements Follower {
    private static final Pattern LOG_NAME = Pattern.compile("(?i).*\\.(log|jsonl|ndjson)");

    /** An export may be edited anywhere. Up to this size each change has all of it checked. */
    private static final long ALWAYS_CHECKED_BYTES = 4_000_000;

    /** A larger file that only seems to have grown is checked at this rate, so that its size costs no more. */
    private static final long CHECKED_BYTES_A_SECOND = 1_000_000;

    private final FileTable table;
    private final InstantSource clock;
    private final Map<Integer, Instant> checked = new HashMap<>();
    private Set<FileVersion> passedOver = Set.of();

    public DiskFollower(FileTable table, InstantSource clock) {
        this.table = table;
        this.clock = clock;
    }

    public static boolean isNamedAsLog(FileTable table, String file) {
        return table.isLog() || LOG_NAME.matcher(file).matches();
    }

    @Override
    public Look look(List<FollowedFile> known, Instant since, boolean byTime) throws IOException {
        List<Found> found = Found.listWithMoved(table.path(), known);
        // An export may grow too. Its old rows would mislead a monitor that has no time to bound them by.
        Set<String> grown = known.stream()
                .filter(file -> byTime && file.grown())
                .map(FollowedFile::name)
                .collect(Collectors.toSet());
        Predicate<FollowedFile> isLog =
                file -> table.isLog() || file.place() != Place.CURRENT || grown.contains(file.name());
        Recognition recognition = new Recognition(isLog, known, found, passedOver, this::continues);
        List<FollowedFile> files = new ArrayList<>();
        Set<Integer> toRead = new HashSet<>();
        for (FollowedFile old : known) {
            Found file = recognition.partnerOf(old);
            if (file != null) {
                files.add(old.at(file.version(), place(old, file)));
                if (!file.version().isUnchanged(old.version())) {
                    toRead.add(old.id());
                }
            } else if (isLog.test(old)
                    && (old.place() != Place.CURRENT || !isEmptyOrEdited(old, recognition.unpaired()))) {
                files.add(old.at(old.version(), Place.GONE));
            }
        }
        int nextId = FollowedFile.nextId(known);
        NewFiles fresh = new NewFiles(table, files, recognition.unpaired(), since);
        passedOver = fresh.passedOver();
        for (Found file : fresh.oldestFirst()) {
            Place place = file.matched() ? Place.CURRENT : Place.ROTATED;
            String name = file.matched() && !file.isNamedAs(Style.LOGROTATE) ? file.name() : file.log();
            toRead.add(nextId);
            checked.put(nextId, clock.instant());
            files.add(new FollowedFile(nextId++, name, file.version(), place, false, ReadProgress.NONE));
        }
        boolean onlyGrown = files.size() == known.size()
                && IntStream.range(0, files.size()).allMatch(i -> isInSamePlace(known.get(i), files.get(i)));
        // A listing is not atomic: one made during a rotation can miss a file, or show it twice.
        if (!onlyGrown && !identities(found).equals(identities(Found.listWithMoved(table.path(), known)))) {
            throw new Content.Moved(table.path());
        }
        checked.keySet().retainAll(files.stream().map(FollowedFile::id).collect(Collectors.toSet()));
        return new Look(files, toRead);
    }

    @Override
    public Content open(FollowedFile file) throws IOException {
        return Content.open(file.version());
    }

    private static Place place(FollowedFile old, Found file) {
        if (!file.matched()) {
            return Place.ROTATED;
        }
        return (old.place() == Place.CURRENT && file.name().equals(old.version().name()))
                        || file.name().equals(old.name())
                ? Place.CURRENT
                : Place.ROTATED_WITHIN;
    }

    private boolean continues(FollowedFile known, FileVersion file) throws IOException {
        Fingerprint read = known.progress().read();
        boolean unchanged = file.isUnchanged(known.version());
        boolean exactly = !table.isLog() && known.place() == Place.CURRENT && isDueForCheck(known, file);
        if (unchanged && !exactly) {
            return true;
        }
        try (Content content = Content.open(file)) {
            if (!exactly) {
                return content.startsWith(read);
            }
            Instant began = clock.instant();
            boolean same = content.startsWith(read) && content.startsExactlyWith(read);
            if (same) {
                checked.put(known.id(), began);
            }
            return same;
        }
    }

    /** Until a file has stood still, it can be written again under the same time and size. */
    private boolean isDueForCheck(FollowedFile known, FileVersion file) {
        Instant last = checked.get(known.id());
        boolean unchanged = file.isUnchanged(known.version());
        if (last == null || (unchanged && file.isStill(last))) {
            return !unchanged;
        }
        boolean appended = file.identity().equals(known.version().identity())
                && file.size() > known.version().size();
        return !(appended || unchanged)
                || file.size() <= ALWAYS_CHECKED_BYTES
                || Duration.between(last, clock.instant()).toSeconds() >= file.size() / CHECKED_BYTES_A_SECOND;
    }

    /** A log that starts as before but goes on otherwise has been edited, and its rows would count twice. */
    private static boolean isEmptyOrEdited(FollowedFile lost, Collection<Found> unpaired) throws IOException {
        String head = lost.progress().read().head();
        // Every file starts with the same wide header, or with the zeros that a truncation leaves.
        boolean onlyHeader =
                head.lines().count() <= 2 && lost.progress().columns().stream().anyMatch(FileColumn::isInHeader);
        boolean tellsFilesApart = head.length() == Fingerprint.SAMPLE && head.charAt(0) != 0 && !onlyHeader;
        for (Found file : unpaired) {
            if (tellsFilesApart && file.name().equals(lost.version().name())) {
                return Content.head(file.version()).equals(head);
            }
        }
        return head.isEmpty();
    }

    private static boolean isInSamePlace(FollowedFile before, FollowedFile now) {
        return before.id() == now.id()
                && before.place() == now.place()
                && before.version().name().equals(now.version().name());
    }

    private static Map<String, String> identities(List<Found> files) {
        return files.stream()
                .collect(Collectors.toMap(Found::name, file -> file.version().identity(), (one, other) -> one));
    }
}
