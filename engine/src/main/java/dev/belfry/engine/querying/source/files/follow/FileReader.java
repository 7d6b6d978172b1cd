package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.follow.Progress.Counts;
import dev.belfry.engine.querying.source.files.follow.Progress.LastLine;
import dev.belfry.engine.querying.source.files.follow.Progress.Mark;
import dev.belfry.engine.querying.source.files.format.DbtResults;
import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.format.Layout;
import dev.belfry.engine.querying.source.files.format.Layout.Outcome;
import dev.belfry.engine.querying.source.files.format.Layouts;
import dev.belfry.engine.querying.source.files.format.Line;
import dev.belfry.engine.querying.source.files.format.Lines;
import dev.belfry.engine.querying.source.files.format.PatternLayout;
import dev.belfry.engine.querying.source.files.format.Row;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One read of one file, from where the last one left off to its end. */
public final class FileReader {
    /** Takes the rows of one file. */
    public interface Rows extends Row {
        /** @param plain whether all its cells are from a {@link Line#plain} line */
        void add(long line, boolean plain) throws IOException;

        /** Forgets the cells that were set. */
        void skip();

        List<FileColumn> columns() throws BadFile;
    }

    /** A file of this size has its first lines for good, however few they are. */
    private static final int HEAD_BYTES = 4 * Lines.MAX_LENGTH;

    private static final Outcome TOO_LONG =
            new Outcome(Outcome.Kind.MISFIT, "has more than 2,000,000 characters, which is the limit", false);

    private final FileTable table;
    private final FollowedFile file;
    private final Content content;
    private final Consumer<String> notices;
    private Fingerprint fingerprint;
    private Counts misfits;
    private long rowCount;

    /** @param notices hears of each line that is left out or doubtful, other than misfits */
    public FileReader(FileTable table, FollowedFile file, Content content, Consumer<String> notices) {
        this.table = table;
        this.file = file;
        this.content = content;
        this.notices = notices;
        this.fingerprint = file.progress().read();
        this.misfits = file.progress().resume().counts();
        this.rowCount = misfits.rows();
    }

    /** False for a copy that ends before what was read from its original, and so has nothing to add. */
    public boolean hasAllThatWasRead() throws IOException {
        if (content.startsWith(fingerprint)) {
            return true;
        }
        if (file.place() == FollowedFile.Place.CURRENT) {
            throw new Content.Moved(file.version().name());
        }
        return false;
    }

    /** @param withUnended whether a last line without a line end is read now */
    public Progress read(Rows rows, PatternLayout.Engine engine, boolean withUnended) throws IOException {
        if (content.sample(0, 2).matches("\u00FF\u00FE|\u00FE\u00FF")) {
            throw new BadFile(file.version().name() + " is not UTF-8 text; save it as UTF-8");
        }
        if (table.format() == FileTable.Format.DBT) {
            return readDbtResults(rows);
        }
        boolean needsHead = Layouts.needsHead(table);
        FileVersion named = new FileVersion(file.name(), 0, file.version().modified(), "");
        Layout layout = Layouts.of(table, named, needsHead ? content.firstLines() : List.of(), rows, engine);
        Mark from = file.progress().resume();
        boolean afterReturn =
                from.offset() == fingerprint.length() && fingerprint.tail().endsWith("\r");
        try (InputStream in = content.from(from.offset())) {
            Lines lines = new Lines(
                    new Fingerprinting(in, from.offset()), from.offset(), from.lines(), afterReturn, withUnended);
            Mark resume = readRows(layout, lines, rows);
            if (content.isCutShort()) {
                cutShort(lines.count());
            }
            if (needsHead && lines.count() <= Layouts.HEAD_LINES && lines.end() < HEAD_BYTES) {
                resume = Mark.START;
            }
            LastLine last = lines.unended() == null ? LastLine.ENDED : withUnended ? LastLine.TAKEN : LastLine.WAITING;
            return new Progress(fingerprint, resume, counts(), last, rows.columns());
        }
    }

    /** The file is one document, so it gives all its rows or none. */
    private Progress readDbtResults(Rows rows) throws IOException {
        List<Integer> columns = new ArrayList<>();
        for (FileColumn column : DbtResults.COLUMNS) {
            columns.add(rows.column(column.name(), column.holds()));
        }
        Mark resume = file.progress().resume();
        try (InputStream raw = content.from(resume.offset())) {
            InputStream in = new Fingerprinting(raw, resume.offset());
            var results = resume.offset() == 0
                    ? DbtResults.read(file.version().name(), in).orElse(null)
                    : List.<List<@Nullable String>>of();
            in.transferTo(OutputStream.nullOutputStream());
            if (results == null) {
                notices.accept(file.version().name() + " is half written, and is left out until it is complete");
            } else {
                for (List<@Nullable String> cells : results) {
                    for (int i = 0; i < cells.size(); i++) {
                        rows.set(columns.get(i), cells.get(i));
                    }
                    rows.add(++rowCount, false);
                }
                resume = new Mark(fingerprint.length(), rowCount, counts());
            }
        }
        return new Progress(fingerprint, resume, counts(), LastLine.ENDED, rows.columns());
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
            notices.accept("the last line of " + file.version().name()
                    + " is half written, and is left out until it is complete");
        } else if (outcome.kind() == Outcome.Kind.ROW || outcome.kind() == Outcome.Kind.NO_ROW) {
            notices.accept("line " + line.number() + " of " + file.version().name() + " " + remark);
        } else {
            addMisfit(line.number(), remark);
        }
    }

    /** Part of an export would give wrong results. A log has lost only what cannot be had. */
    private void cutShort(long lastLine) throws BadFile {
        if (!table.isLog() && file.place() == FollowedFile.Place.CURRENT) {
            throw new BadFile(file.version().name() + " is not a complete gzip file");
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

    /** The fingerprint is taken from the very bytes that give the rows, since the file may change at any moment. */
    private final class Fingerprinting extends BlockStream {
        private final InputStream in;
        private long position;

        Fingerprinting(InputStream in, long position) {
            this.in = in;
            this.position = position;
        }

        @Override
        public int read(byte[] bytes, int from, int most) throws IOException {
            int count = in.read(bytes, from, most);
            position += Math.max(count, 0);
            int unseen = (int) Math.max(0, position - fingerprint.length());
            if (unseen > 0) {
                fingerprint = fingerprint.plus(bytes, from + count - unseen, unseen);
            }
            return count;
        }
    }
}
