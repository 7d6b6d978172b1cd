package dev.belfry.engine.querying.source.files.store;

import dev.belfry.engine.querying.source.files.follow.FileReader;
import dev.belfry.engine.querying.source.files.follow.FollowedFile;
import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.listing.FolderNames;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes new rows to a temporary file, from which DuckDB takes them far faster than through its driver. */
final class RowWriter implements FileReader.Rows, Closeable {
    /** Control characters, so that a plain cell needs no quotes. */
    private static final char SEPARATOR = 0x1F;

    private static final char QUOTE = 0x1E;
    private static final int MAX_COLUMNS = 1_000;

    private static final long LARGEST_READ_BUFFER = 32_000_000;

    /** One of the present file's columns, and its place in a written row. */
    private record Column(int place, FileColumn field) {}

    private final Path path;

    /** The columns of every file so far, by their keys. */
    private final Map<String, Column> written = new LinkedHashMap<>();

    /** Those of the present file, by their names. */
    private final Map<String, Column> columns = new LinkedHashMap<>();

    private @Nullable String[] cells = new String[0];
    private int[] starts = new int[0];
    private int[] ends = new int[0];
    private @Nullable OutputStream out;
    private byte[] buffer = new byte[1 << 16];
    private int buffered;
    private long flushed;
    private int longestRow;

    /** DuckDB cannot read short rows in parallel if cells hold line breaks. */
    private boolean hasLineBreaks;

    private String fileId = "";
    private Map<String, String> folders = Map.of();

    /** The values of the file's folders as cells, by their places. Null until the first row. */
    private byte @Nullable [][] folderCells;

    RowWriter(Path path) {
        this.path = path;
    }

    static void requireFew(int columns) throws BadFile {
        if (columns > MAX_COLUMNS) {
            throw new BadFile("its files have more than 1,000 columns, which is the limit");
        }
    }

    /** The rows that follow are this file's. */
    void begin(FollowedFile file) throws BadFile {
        fileId = Integer.toString(file.id());
        folders = FolderNames.columns(file.name());
        folderCells = null;
        columns.clear();
        if (file.progress().resume().offset() > 0) {
            for (FileColumn column : file.progress().columns()) {
                column(column.name(), column.holds());
            }
        }
    }

    @Override
    public int column(String name, Holds holds) throws BadFile {
        Column column = columns.get(name);
        if (column == null || holds.compareTo(column.field().holds()) > 0) {
            FileColumn field = new FileColumn(name, holds);
            column = new Column(
                    written.computeIfAbsent(field.key(), key -> new Column(cells.length, field))
                            .place(),
                    field);
            requireFew(written.size());
            columns.put(name, column);
            cells = Arrays.copyOf(cells, written.size());
            starts = Arrays.copyOf(starts, written.size());
            ends = Arrays.copyOf(ends, written.size());
        }
        return column.place();
    }

    @Override
    public void set(int column, @Nullable String value) {
        cells[column] = value;
        starts[column] = 0;
        ends[column] = value == null ? 0 : value.length();
    }

    @Override
    public void set(int column, String line, int start, int end) {
        cells[column] = line;
        starts[column] = start;
        ends[column] = end;
    }

    @Override
    public void add(long line, boolean plain) throws IOException {
        byte[][] fromFolders = folderCells == null ? addFolderColumns() : folderCells;
        int start = buffered;
        append(fileId, 0, fileId.length());
        append(SEPARATOR);
        String number = Long.toString(line);
        append(number, 0, number.length());
        for (int place = 0; place < cells.length; place++) {
            String cell = cells[place];
            cells[place] = null;
            append(SEPARATOR);
            if (cell == null) {
                if (place < fromFolders.length && fromFolders[place] != null) {
                    append(fromFolders[place]);
                }
            } else if (plain && ends[place] > starts[place]) {
                append(cell, starts[place], ends[place]);
            } else {
                append(quoted(cell.substring(starts[place], ends[place])));
            }
        }
        append('\n');
        longestRow = Math.max(longestRow, buffered - start);
        if (buffered > buffer.length / 2) {
            flush();
        }
    }

    @Override
    public void skip() {
        Arrays.fill(cells, null);
    }

    @Override
    public List<FileColumn> columns() throws BadFile {
        if (folderCells == null && !columns.isEmpty()) {
            addFolderColumns();
        }
        return columns.values().stream().map(Column::field).toList();
    }

    /** The columns that {@link #finish} gives, besides {@code file} and {@code line}. */
    List<FileColumn> written() {
        return written.values().stream().map(Column::field).toList();
    }

    /** How many bytes wait for DuckDB. */
    long size() {
        return flushed + buffered;
    }

    /** The table function that reads the rows so far. It has to run before another row is added. */
    String finish() throws IOException {
        flush();
        Objects.requireNonNull(out).close();
        out = null;
        // Smaller buffers cost a third more CPU, and so does reading on one thread, for which the other spins.
        long bufferSize = Math.max(4L * lineSize(), Math.min(flushed, LARGEST_READ_BUFFER));
        flushed = 0;
        StringJoiner types = new StringJoiner(", ").add("file: 'INT', line: 'BIGINT'");
        for (FileColumn field : written()) {
            boolean isNumber = field.holds().isKnown() && field.holds() != Holds.TEXT;
            types.add(StoredColumn.cell(field) + (isNumber ? ": 'BIGINT'" : ": 'VARCHAR'"));
        }
        return """
                read_csv(%s, auto_detect = false, header = false, columns = {%s}, delim = '%c', quote = '%4$c', escape = '%4$c',
                    new_line = '\\n', null_padding = true, parallel = %7$s, allow_quoted_nulls = false,
                    hive_partitioning = false, max_line_size = %5$s, buffer_size = %6$s)""".formatted(
                        DuckDbStatements.text(path.toString()),
                        types,
                        SEPARATOR,
                        QUOTE,
                        lineSize(),
                        bufferSize,
                        !hasLineBreaks);
    }

    @Override
    public void close() throws IOException {
        if (out != null) {
            out.close();
        }
        Files.deleteIfExists(path);
    }

    private int lineSize() {
        return Math.max(longestRow + 1024, 1 << 18);
    }

    /** A column that the format defines wins over a folder of its name. */
    private byte[][] addFolderColumns() throws BadFile {
        byte[][] byPlace = new byte[folders.isEmpty() ? 0 : written.size() + folders.size()][];
        for (Map.Entry<String, String> folder : folders.entrySet()) {
            int place = column(folder.getKey(), Holds.SCALARS);
            if (!written().get(place).holds().isKnown() && !folder.getValue().isEmpty()) {
                byPlace[place] = quoted(folder.getValue());
            }
        }
        folderCells = byPlace;
        return byPlace;
    }

    private byte[] quoted(String cell) {
        hasLineBreaks |= cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0;
        String quote = String.valueOf(QUOTE);
        return (quote + cell.replace(quote, quote + quote) + quote).getBytes(StandardCharsets.UTF_8);
    }

    @SuppressWarnings("deprecation") // It is the one way to copy ASCII without an array in between.
    private void append(String ascii, int start, int end) {
        reserve(end - start);
        ascii.getBytes(start, end, buffer, buffered);
        buffered += end - start;
    }

    private void append(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, buffer, buffered, bytes.length);
        buffered += bytes.length;
    }

    private void append(char ascii) {
        reserve(1);
        buffer[buffered++] = (byte) ascii;
    }

    private void reserve(int bytes) {
        if (buffered + bytes > buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * (buffered + bytes));
        }
    }

    private void flush() throws IOException {
        if (out == null) {
            Files.createDirectories(path.resolveSibling(""));
            out = Files.newOutputStream(path);
        }
        out.write(buffer, 0, buffered);
        flushed += buffered;
        buffered = 0;
    }
}
