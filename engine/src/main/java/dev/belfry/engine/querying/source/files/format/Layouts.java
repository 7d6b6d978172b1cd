package dev.belfry.engine.querying.source.files.format;

import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.text.Content;
import dev.belfry.engine.querying.source.files.text.Line;
import dev.belfry.engine.querying.source.files.text.Lines;
import dev.belfry.rules.config.SourceConfig.FileTable;
import dev.belfry.rules.config.SourceConfig.FileTable.Format;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the layout of a file: the one that its table names, or else JSON Lines or CSV. */
public final class Layouts {
    /** How many of a file's first lines are looked at. */
    public static final int HEAD_LINES = 100;

    private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(jsonl?|ndjson)(\\.gz)?");
    private static final Pattern CSV_NAME = Pattern.compile("(?i).*\\.[ctp]sv(\\.gz)?");
    private static final Pattern LOG_NAME = Pattern.compile("(?i)(.*\\.(log|out|err)|.*/[^./]+)([.-]\\d+)?(\\.gz)?");

    /** A time of day, or a level and more words, which no header has. */
    private static final Pattern LOG_ENTRY =
            Pattern.compile("\\d\\d:\\d\\d:\\d\\d|^\\W*+(TRACE|DEBUG|INFO|WARN(ING)?|ERROR|FATAL)\\W++\\w++ \\w");

    private static final RowSink NOWHERE = new RowSink() {
        @Override
        public int column(String name, Holds holds) {
            return 0;
        }

        @Override
        public void set(int column, @Nullable String value) {}
    };

    private Layouts() {}

    /** Whether the layout follows from a file's first lines, and so may change until they are all there. */
    public static boolean needsHead(FileTable table) {
        return !table.isLog() || table.format() == Format.CSV;
    }

    /**
     * @param written when the file was last written, which gives a year to times without one
     * @param duckDb runs the table's {@code pattern}
     */
    public static Layout of(
            FileTable table, String file, Instant written, Content content, RowSink row, Connection duckDb)
            throws IOException {
        if (table.pattern() != null) {
            return new PatternLayout(table.pattern(), duckDb, written, row);
        }
        return switch (table.format() == null ? unnamed(file, head(content)) : table.format()) {
            case COMBINED -> new CombinedLayout(row);
            case SYSLOG -> new SyslogLayout(written, row);
            case LOGFMT -> new LogfmtLayout(row);
            case LINES -> wholeLines(row);
            case JSONL -> new JsonLayout(table.types().keySet(), row);
            case CSV -> new CsvLayout(file, content, row);
            case DBT -> throw new IllegalArgumentException("dbt's results are not read by line");
        };
    }

    /** The first lines, from which a layout is chosen. */
    public static List<String> head(Content content) throws IOException {
        return content.lines().peekTexts(HEAD_LINES);
    }

    /** The format that most of these first lines are in. Empty for CSV, which has only its separators to go by. */
    public static Optional<Format> recognise(FileVersion file, List<String> head) throws IOException {
        if (isJson(file.name(), head)) {
            return Optional.of(Format.JSONL);
        }
        if (mostFit(new CombinedLayout(NOWHERE), head)) {
            return Optional.of(Format.COMBINED);
        }
        if (mostFit(new SyslogLayout(file.modified(), NOWHERE), head)) {
            return Optional.of(Format.SYSLOG);
        }
        return mostFit(new LogfmtLayout(NOWHERE), head) ? Optional.of(Format.LOGFMT) : Optional.empty();
    }

    /** Whether the file is a text log, whose first line would be lost as a header if it were read as CSV. */
    public static boolean isText(String file, List<String> head) {
        CsvHead csv = CsvHead.of(head);
        if (CSV_NAME.matcher(file).matches() || csv.header() == head.size()) {
            return false;
        }
        List<String> header = csv.rows().get(csv.header());
        Stream<String> shouldBeWords = header.size() > 1 ? header.stream() : filled(head);
        return LOG_ENTRY.matcher(head.get(csv.header())).find()
                || (LOG_NAME.matcher(file).matches()
                        && shouldBeWords.anyMatch(text -> text.strip().contains(" ")));
    }

    private static boolean mostFit(Layout layout, List<String> head) throws IOException {
        Lines noMore = new Lines(InputStream.nullInputStream(), 0, 0, false, false);
        long fitting = 0;
        for (String text : head) {
            Line line = new Line(text, 1, 0, true, false, Line.Fault.NONE);
            fitting += layout.read(line, noMore).kind() == Layout.Outcome.Kind.ROW ? 1 : 0;
        }
        return fitting * 2 > filled(head).count();
    }

    private static Layout wholeLines(RowSink row) throws BadFile {
        int column = row.column("line", Holds.TEXT);
        return (line, rest) -> {
            row.set(column, line.text());
            return Layout.Outcome.ROW;
        };
    }

    private static Format unnamed(String file, List<String> head) throws BadFile {
        if (isJson(file, head)) {
            return Format.JSONL;
        }
        if (isText(file, head)) {
            throw new BadFile(
                    file
                            + " does not start with a header. If it is a text log, give the table a `format` (combined, syslog, logfmt or lines)"
                            + " or a `pattern`, which `belfry suggest FILE` finds. If it is CSV, add a header line or `format: csv`");
        }
        return Format.CSV;
    }

    private static boolean isJson(String file, List<String> head) {
        Predicate<String> object = line -> line.stripLeading().startsWith("{");
        return JSON_NAME.matcher(file).matches()
                || filled(head).limit(1).anyMatch(object)
                || filled(head).filter(object).count() * 2 > filled(head).count();
    }

    private static Stream<String> filled(List<String> lines) {
        return lines.stream().filter(line -> !line.isBlank());
    }
}
