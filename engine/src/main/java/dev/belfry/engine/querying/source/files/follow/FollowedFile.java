package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.listing.RotatedName;
import java.util.List;
import java.util.Set;

/**
 * A file whose rows a table holds. This is what is stored with those rows.
 *
 * @param name what it was called while it was written, which is its {@code _file}
 * @param version where and how it was last seen
 * @param grown whether rows have been seen to be added after its last whole line, as they are to a log
 */
public record FollowedFile(
        int id, String name, FileVersion version, Place place, boolean grown, ReadProgress progress) {
    public enum Place {
        /** Under a name that the table's path matches. */
        CURRENT,
        /** The same, but it was seen to be rotated to that name. */
        ROTATED_WITHIN,
        /** Beside its log, under a name that the path does not match. */
        ROTATED,
        /** Nowhere. Its rows are kept for as long as they may be needed. */
        GONE
    }

    static int nextId(List<FollowedFile> known) {
        return known.stream().mapToInt(FollowedFile::id).max().orElse(0) + 1;
    }

    public boolean isMatchedByPath() {
        return place == Place.CURRENT || place == Place.ROTATED_WITHIN;
    }

    public boolean hasRows() {
        return progress.total().rows() > 0;
    }

    /** Whether it has, or last had, a name such as {@code app.csv.1}. */
    public boolean isRotatedByLogrotate() {
        return RotatedName.of(version.name(), Set.of(name))
                .filter(rotation -> rotation.style() == RotatedName.Style.LOGROTATE)
                .isPresent();
    }

    FollowedFile at(FileVersion otherVersion, Place otherPlace) {
        return new FollowedFile(id, name, otherVersion, otherPlace, grown, progress);
    }

    public FollowedFile with(ReadProgress next) {
        boolean grows = hasRows()
                && progress.lastLine() == ReadProgress.LastLine.ENDED
                && next.total().rows() > progress.total().rows();
        return new FollowedFile(id, name, version, place, grown || grows, next);
    }
}
