package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.text.Content;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Finds out what has become of the files of one table. */
public interface Follower {
    /**
     * The files whose rows the table should hold now. Those that it had and that are not among them lose their rows.
     *
     * @param toRead the ids of those that may have new lines
     */
    record Look(List<FollowedFile> files, Set<Integer> toRead) {}

    /**
     * @param since rotated files and date folders from before this are not needed
     * @param byTime whether the table is read only by a time column, so that old rows do no harm
     */
    Look look(List<FollowedFile> known, Instant since, boolean byTime) throws IOException;

    Content open(FollowedFile file) throws IOException;
}
