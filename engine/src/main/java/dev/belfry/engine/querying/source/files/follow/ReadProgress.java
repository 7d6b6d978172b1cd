package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.text.Fingerprint;
import java.time.Instant;
import java.util.List;

/**
 * How far a file has been read, and what came of it.
 *
 * @param resume where the next read begins. Rows from there on are provisional, and that read replaces them
 * @param total as of the end of the file
 */
public record ReadProgress(Fingerprint read, Mark resume, Counts total, LastLine lastLine, List<FileColumn> columns) {
    public static final ReadProgress NONE =
            new ReadProgress(Fingerprint.EMPTY, Mark.START, Counts.NONE, LastLine.ENDED, List.of());

    /** The start of a line, with what lies before it. */
    public record Mark(long offset, long lines, Counts counts) {
        static final Mark START = new Mark(0, 0, Counts.NONE);
    }

    /**
     * @param misfitLine the number of the last line that did not fit
     * @param misfitCause what is wrong with that line
     * @param misfitAt when the file was last written as that line was read
     */
    public record Counts(long rows, long misfits, long misfitLine, String misfitCause, Instant misfitAt) {
        static final Counts NONE = new Counts(0, 0, 0, "", Instant.EPOCH);
    }

    public enum LastLine {
        ENDED,
        /** It has no line end, and is not read until the file stands still. */
        WAITING,
        /** It has no line end, and was read as it is. */
        TAKEN
    }

    /** For a file from which no more can be had. */
    public ReadProgress ended() {
        return new ReadProgress(read, resume, total, LastLine.ENDED, columns);
    }

    public boolean hasProvisionalRows() {
        return total.rows() > resume.counts().rows();
    }
}
