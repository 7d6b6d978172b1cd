package dev.belfry.engine.querying.source.files;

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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes new rows to a temporary file, from which DuckDB takes them far faster than through its driver. */
final class RowWriter implements FileReader.Rows, Closeable {
    /** Control characters, so that a plain cell needs no quotes. */
    static final char SEPARATOR = 0x1F;

    static final char QUOTE = 0x1E;

    private static final long LARGEST_READ_BUFFER = 32_000_000;

    private static final class Column {
        final int slot;
        Holds holds;

        Column(int slot, Holds holds) {
            this.slot = slot;
            this.holds = holds;
        }
    }

    private final Path path;
    private final Slots slots;
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private @Nullable String[] cells = new String[0];
    private int[] starts = new int[0];
    private int[] ends = new int[0];
    private @Nullable OutputStream out;
    private byte[] buffer = new byte[1 << 16];
    private int buffered;
    private long written;
    private int longestRow;

    /** DuckDB cannot read short rows in parallel if cells hold line breaks. */
    private boolean hasLineBreaks;

    private String fileId = "";
    private Map<String, String> folders = Map.of();

    /** The values of the file's folders as cells, by their slots. Null until the first row. */
    private byte @Nullable [][] folderCells;

    RowWriter(Path path, Slots slots) {
        this.path = path;
        this.slots = slots;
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
        if (column == null) {
            column = new Column(slots.of(new FileColumn(name, holds)), holds);
            columns.put(name, column);
            cells = Arrays.copyOf(cells, slots.count());
            starts = Arrays.copyOf(starts, slots.count());
            ends = Arrays.copyOf(ends, slots.count());
        } else if (holds.compareTo(column.holds) > 0) {
            column.holds = holds;
        }
        return column.slot;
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
        for (int slot = 0; slot < cells.length; slot++) {
            String cell = cells[slot];
            cells[slot] = null;
            append(SEPARATOR);
            if (cell == null) {
                if (slot < fromFolders.length && fromFolders[slot] != null) {
                    append(fromFolders[slot]);
                }
            } else if (plain && ends[slot] > starts[slot]) {
                append(cell, starts[slot], ends[slot]);
            } else {
                append(quoted(cell.substring(starts[slot], ends[slot])));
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
        return columns.entrySet().stream()
                .map(column -> new FileColumn(column.getKey(), column.getValue().holds))
                .toList();
    }

    /** How many bytes wait for DuckDB. */
    long size() {
        return written + buffered;
    }

    /** The table function that reads the rows so far. It has to run before another row is added. */
    String finish() throws IOException {
        flush();
        Objects.requireNonNull(out).close();
        out = null;
        // Smaller buffers cost a third more CPU, and so does reading on one thread, for which the other spins.
        long bufferSize = Math.max(4L * lineSize(), Math.min(written, LARGEST_READ_BUFFER));
        written = 0;
        StringJoiner types = new StringJoiner(", ").add("file: 'INT', line: 'BIGINT'");
        for (int slot = 0; slot < slots.count(); slot++) {
            Holds holds = slots.holds(slot);
            types.add(
                    StoredColumn.cell(slot) + (holds.isKnown() && holds != Holds.TEXT ? ": 'BIGINT'" : ": 'VARCHAR'"));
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
        Map<Integer, String> values = new HashMap<>();
        for (Map.Entry<String, String> folder : folders.entrySet()) {
            int slot = column(folder.getKey(), Holds.SCALARS);
            if (!slots.holds(slot).isKnown() && !folder.getValue().isEmpty()) {
                values.put(slot, folder.getValue());
            }
        }
        byte[][] bySlot = new byte[values.isEmpty() ? 0 : slots.count()][];
        values.forEach((slot, value) -> bySlot[slot] = quoted(value));
        folderCells = bySlot;
        return bySlot;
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
        written += buffered;
        buffered = 0;
    }
}
