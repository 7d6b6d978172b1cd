package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.follow.ReadProgress.Counts;
import dev.belfry.engine.querying.source.files.follow.ReadProgress.LastLine;
import dev.belfry.engine.querying.source.files.follow.ReadProgress.Mark;
import dev.belfry.engine.querying.source.files.format.DbtResults;
import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.format.Layout;
import dev.belfry.engine.querying.source.files.format.Layout.Outcome;
import dev.belfry.engine.querying.source.files.format.Layouts;
import dev.belfry.engine.querying.source.files.format.RowSink;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.text.Content;
import dev.belfry.engine.querying.source.files.text.Fingerprint;
import dev.belfry.engine.querying.source.files.text.Line;
import dev.belfry.engine.querying.source.files.text.Lines;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Connection;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One read of one file, from where the last one left off to its end. */
public final class FileReader {
    /** Takes the rows of one file. */
    public interface Rows extends RowSink {
        /** @param plain whether all its cells are from a {@link Line#plain} line */
        void add(long line, boolean plain) throws IOException;

        /** Forgets the cells that were set. */
        void skip();

        List<FileColumn> columns() throws BadFile;
    }

    /** A file of this size has all the lines that decide its layout, however few they are. */
    private static final int HEAD_BYTES = 4 * Lines.MAX_LENGTH;

    private static final Outcome TOO_LONG =
            new Outcome(Outcome.Kind.MISFIT, "has more than 2,000,000 characters, which is the limit", false);

    private final FileTable table;
    private final FollowedFile file;
    private final String name;
    private final Content content;
    private final Consumer<String> notices;
    private Counts misfits;
    private long rowCount;

    /** @param notices hears of each line that is left out or doubtful, other than those that do not fit */
    public FileReader(FileTable table, FollowedFile file, Content content, Consumer<String> notices) {
        this.table = table;
        this.file = file;
        this.name = file.version().name();
        this.content = content;
        this.notices = notices;
        this.misfits = file.progress().resume().counts();
        this.rowCount = misfits.rows();
    }

    /**
     * @param duckDb runs the table's {@code pattern}
     * @param withUnended whether a last line without a line end is read now
     * @return empty for a copy that ends before what was read from its original, and so has nothing to add
     */
    public Optional<ReadProgress> read(Rows rows, Connection duckDb, boolean withUnended) throws IOException {
        Fingerprint known = file.progress().read();
        if (!content.startsWith(known)) {
            if (file.place() == FollowedFile.Place.CURRENT) {
                throw new Content.Moved(name);
            }
            return Optional.empty();
        }
        if (content.sample(0, 2).matches("\u00FF\u00FE|\u00FE\u00FF")) {
            throw new BadFile(name + " is not UTF-8 text; save it as UTF-8");
        }
        Mark from = file.progress().resume();
        Content.Fingerprinting in = content.continueFrom(from.offset(), known);
        Mark resume = Mark.START;
        LastLine last = LastLine.ENDED;
        if (table.format() == FileTable.Format.DBT) {
            readDbtResults(in, rows);
        } else {
            Layout layout = Layouts.of(table, file.name(), file.version().modified(), content, rows, duckDb);
            boolean afterReturn =
                    from.offset() == known.length() && known.tail().endsWith("\r");
            Lines lines = new Lines(in, from.offset(), from.lines(), afterReturn, withUnended);
            Mark settled = readRows(layout, lines, rows);
            boolean layoutMayChange =
                    Layouts.needsHead(table) && lines.count() <= Layouts.HEAD_LINES && lines.end() < HEAD_BYTES;
            resume = layoutMayChange ? Mark.START : settled;
            last = lines.unended() == null ? LastLine.ENDED : withUnended ? LastLine.TAKEN : LastLine.WAITING;
            if (content.isCutShort()) {
                cutShort(lines.count());
            }
        }
        return Optional.of(new ReadProgress(in.fingerprint(), resume, counts(), last, rows.columns()));
    }

    /** The file is one document, so it is always read from its start, and gives all its rows or none. */
    private void readDbtResults(InputStream in, Rows rows) throws IOException {
        if (!DbtResults.read(name, in, rows, () -> rows.add(++rowCount, false))) {
            notices.accept(name + " is half written, and is left out until it is complete");
        }
        in.transferTo(OutputStream.nullOutputStream());
    }

    /** Gives the place of the first line whose outcome may still change. */
    private Mark readRows(Layout layout, Lines lines, Rows rows) throws IOException {
        Mark resume = null;
        for (Line line = lines.next(); line != null; line = lines.next()) {
            Outcome outcome = line.fault() == Line.Fault.TOO_LONG ? TOO_LONG : layout.read(line, lines);
            Line next = lines.peek(0);
            boolean isUnended = next == null && lines.tookUnended();
            if (resume == null && (outcome.provisional() || isUnended)) {
                resume = markAt(line);
            }
            if (outcome.kind() == Outcome.Kind.ROW) {
                rows.add(line.number(), line.plain() && next != null && next.number() == line.number() + 1);
                rowCount++;
            } else {
                rows.skip();
            }
            if (outcome.remark() != null) {
                note(line, outcome, outcome.remark());
            }
        }
        Line held = lines.unended();
        return resume != null ? resume : held != null ? markAt(held) : new Mark(lines.end(), lines.count(), counts());
    }

    private void note(Line line, Outcome outcome, String remark) {
        if (outcome.kind() == Outcome.Kind.CUT_OR_MISFIT && !line.ended()) {
            notices.accept("the last line of " + name + " is half written, and is left out until it is complete");
        } else if (outcome.kind() == Outcome.Kind.ROW || outcome.kind() == Outcome.Kind.NO_ROW) {
            notices.accept("line " + line.number() + " of " + name + " " + remark);
        } else {
            addMisfit(line.number(), remark);
        }
    }

    /** Part of an export would give wrong results. A log has lost only what cannot be had. */
    private void cutShort(long lastLine) throws BadFile {
        if (!table.isLog() && file.place() == FollowedFile.Place.CURRENT) {
            throw new BadFile(name + " is not a complete gzip file");
        }
        addMisfit(lastLine + 1, "is missing, because this is not a complete gzip file");
    }

    private void addMisfit(long line, String cause) {
        Counts before = file.progress().total();
        Instant at =
                line <= before.misfitLine() ? before.misfitAt() : file.version().modified();
        misfits = new Counts(0, misfits.misfits() + 1, line, cause, at);
    }

    private Mark markAt(Line line) {
        return new Mark(line.start(), line.number() - 1, counts());
    }

    private Counts counts() {
        return new Counts(rowCount, misfits.misfits(), misfits.misfitLine(), misfits.misfitCause(), misfits.misfitAt());
    }
}
