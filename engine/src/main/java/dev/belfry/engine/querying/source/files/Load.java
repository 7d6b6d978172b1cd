package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.follow.FileReader;
import dev.belfry.engine.querying.source.files.follow.FollowedFile;
import dev.belfry.engine.querying.source.files.follow.Follower;
import dev.belfry.engine.querying.source.files.follow.Progress;
import dev.belfry.engine.querying.source.files.follow.Progress.LastLine;
import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.typing.ColumnTypes;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One change of a text table's stored rows, within a transaction: files that have gone, new lines, and their types. */
final class Load {
    /** DuckDB takes the rows in between files, once there are this many bytes of them. */
    private static final long BYTES_AT_ONCE = 64_000_000;

    /** Reads one file to its end, into these rows. Empty if it has nothing to add. */
    interface Reading {
        Optional<Progress> read(FollowedFile file, FileReader.Rows rows) throws IOException;
    }

    private final DuckDbStatements duck;
    private final FileTable config;
    private final String rows;
    private final TableState before;
    private final Follower.Look look;
    private final int batch;
    private final boolean anew;
    private final Map<Integer, StoredColumn> columns = new LinkedHashMap<>();
    private final Slots slots;
    private int storedSlots;
    private boolean removed;
    private long rowsAdded;

    Load(DuckDbStatements duck, FileTable config, StoreNames names, TableState before, Follower.Look look) {
        this.duck = duck;
        this.config = config;
        this.rows = names.rows();
        this.before = before;
        this.look = look;
        this.batch = before.batch() + 1;
        this.anew = look.files().stream().allMatch(this::isReadWhole);
        Set<String> keys = fields(look.files()).stream().map(FileColumn::key).collect(Collectors.toSet());
        before.columns().stream()
                .filter(column -> !anew && keys.contains(column.field().key()))
                .forEach(column -> columns.put(column.slot(), column));
        this.storedSlots = anew ? 0 : before.slots();
        this.slots = new Slots(columns.values(), storedSlots);
    }

    /** @param typing the present {@link TableState#typing} */
    TableState run(Reading reading, Path scratch, String typing) throws IOException, SQLException {
        if (anew) {
            duck.run("CREATE OR REPLACE TABLE " + rows + " (file INT, line BIGINT, batch INT)");
        } else {
            removeFiles();
        }
        List<FollowedFile> files = new ArrayList<>();
        try (RowWriter writer = new RowWriter(scratch, slots)) {
            for (FollowedFile file : look.files()) {
                files.add(look.toRead().contains(file.id()) ? read(file, reading, writer) : file);
                if (writer.size() > BYTES_AT_ONCE) {
                    insert(writer);
                }
            }
            insert(writer);
        }
        Map<Integer, FileColumn> fields = new LinkedHashMap<>();
        for (FileColumn field : fields(files)) {
            fields.put(slots.of(field), field);
        }
        addSlots();
        List<StoredColumn> typed =
                types(files).update(fields, typing.equals(before.typing()) ? columns : Map.of(), removed);
        return new TableState(before.reading(), typing, batch, storedSlots, typed, files);
    }

    long rowsAdded() {
        return rowsAdded;
    }

    private boolean isReadWhole(FollowedFile file) {
        return file.progress().equals(Progress.NONE)
                || (look.toRead().contains(file.id())
                        && file.place() == FollowedFile.Place.CURRENT
                        && file.progress().resume().offset() == 0);
    }

    private void removeFiles() throws SQLException {
        Set<Integer> gone = before.files().stream().map(FollowedFile::id).collect(Collectors.toSet());
        look.files().forEach(file -> gone.remove(file.id()));
        if (!gone.isEmpty()) {
            duck.run("DELETE FROM %s WHERE file BETWEEN %s AND %s AND file IN (SELECT unnest(%s))"
                    .formatted(rows, Collections.min(gone), Collections.max(gone), gone));
            removed = true;
        }
    }

    private FollowedFile read(FollowedFile file, Reading reading, RowWriter writer) throws IOException, SQLException {
        Progress earlier = file.progress();
        writer.begin(file);
        Optional<Progress> progress = reading.read(file, writer);
        // Its new rows are still in the writer.
        if (progress.isPresent() && !anew && earlier.hasProvisionalRows()) {
            duck.run("DELETE FROM %s WHERE file = %s AND line > %s"
                    .formatted(rows, file.id(), earlier.resume().lines()));
            removed |= earlier.lastLine() == LastLine.TAKEN;
        }
        progress.ifPresent(read ->
                rowsAdded += read.total().rows() - earlier.resume().counts().rows());
        return file.with(progress.orElseGet(earlier::ended));
    }

    private void insert(RowWriter writer) throws IOException, SQLException {
        if (writer.size() == 0) {
            return;
        }
        addSlots();
        StringJoiner selected = new StringJoiner(", ").add("file, line, " + batch + " AS batch");
        for (int slot = 0; slot < slots.count(); slot++) {
            String cell = StoredColumn.cell(slot);
            selected.add(
                    slots.holds(slot) == Holds.EPOCH_SECONDS
                            ? "make_timestamptz(" + cell + " * 1000000) AS " + cell
                            : cell);
        }
        columns.values().forEach(column -> column.conversion().ifPresent(selected::add));
        duck.run("INSERT INTO " + rows + " BY NAME SELECT " + selected + " FROM " + writer.finish());
    }

    private void addSlots() throws SQLException {
        for (; storedSlots < slots.count(); storedSlots++) {
            String type = switch (slots.holds(storedSlots)) {
                case EPOCH_SECONDS -> "TIMESTAMPTZ";
                case INTEGERS -> "BIGINT";
                default -> "VARCHAR";
            };
            duck.run("ALTER TABLE " + rows + " ADD COLUMN " + StoredColumn.cell(storedSlots) + " " + type);
        }
    }

    /** The files' columns and those named in {@code types}, since JSON leaves out a key that has no value yet. */
    private List<FileColumn> fields(List<FollowedFile> files) {
        return FileColumn.merge(Stream.concat(
                files.stream().flatMap(file -> file.progress().columns().stream()),
                config.types().keySet().stream().sorted().map(name -> new FileColumn(name, Holds.NOTHING))));
    }

    private ColumnTypes types(List<FollowedFile> files) {
        Map<Integer, String> names = new HashMap<>();
        files.forEach(file -> names.put(file.id(), file.version().name()));
        Instant written = files.stream()
                .map(file -> file.version().modified())
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        return new ColumnTypes(duck, config, rows, batch, written, id -> names.getOrDefault(id, ""));
    }
}
