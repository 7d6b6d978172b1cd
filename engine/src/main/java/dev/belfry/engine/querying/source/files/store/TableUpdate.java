package dev.belfry.engine.querying.source.files.store;

import dev.belfry.engine.querying.source.files.follow.FileReader;
import dev.belfry.engine.querying.source.files.follow.FollowedFile;
import dev.belfry.engine.querying.source.files.follow.Follower;
import dev.belfry.engine.querying.source.files.follow.ReadProgress;
import dev.belfry.engine.querying.source.files.follow.ReadProgress.LastLine;
import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.typing.ColumnTypes;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One change of a text table's stored rows, within a transaction: files that have gone, new lines, and their types. */
public final class TableUpdate {
    /** DuckDB takes the rows in between files, once there are this many bytes of them. */
    private static final long BYTES_AT_ONCE = 64_000_000;

    /** Reads one file to its end, into these rows. Empty if it has nothing to add. */
    public interface Reader {
        Optional<ReadProgress> read(FollowedFile file, FileReader.Rows rows) throws IOException;
    }

    private final DuckDbStatements duck;
    private final FileTable config;
    private final String rows;
    private final TableState before;
    private final Follower.Look look;
    private final int batch;

    /** Whether no stored row stays. */
    private final boolean anew;

    /** The columns that stay, with their types so far, by their keys. */
    private final Map<String, StoredColumn> typed = new HashMap<>();

    /** Every column that the stored rows have, by its key. */
    private final Map<String, FileColumn> stored = new HashMap<>();

    private boolean removed;
    private long rowsAdded;

    TableUpdate(DuckDbStatements duck, FileTable config, String rows, TableState before, Follower.Look look)
            throws BadFile {
        this.duck = duck;
        this.config = config;
        this.rows = rows;
        this.before = before;
        this.look = look;
        this.batch = before.batch() + 1;
        this.anew = look.files().stream().allMatch(this::isReadWhole);
        for (StoredColumn column : anew ? List.<StoredColumn>of() : before.columns()) {
            typed.put(column.field().key(), column);
            stored.put(column.field().key(), column.field());
        }
        typed.keySet().retainAll(fields(look.files()).keySet());
    }

    TableState run(Reader reader, ZoneId zone, Path scratch) throws IOException, SQLException {
        if (anew) {
            duck.run("CREATE OR REPLACE TABLE " + rows + " (file INT, line BIGINT, batch INT)");
        } else {
            Set<Integer> gone = before.files().stream().map(FollowedFile::id).collect(Collectors.toSet());
            look.files().forEach(file -> gone.remove(file.id()));
            remove(gone);
        }
        List<FollowedFile> files = new ArrayList<>();
        try (RowWriter writer = new RowWriter(scratch.resolve(UUID.randomUUID().toString()))) {
            for (FollowedFile file : look.files()) {
                files.add(look.toRead().contains(file.id()) ? read(file, reader, writer) : file);
                if (writer.size() > BYTES_AT_ONCE) {
                    insert(writer);
                }
            }
            insert(writer);
        }
        Set<Integer> restated = config.isLog() || anew ? Set.of() : restated(files);
        remove(restated);
        files.removeIf(file -> restated.contains(file.id()));

        Map<String, FileColumn> fields = fields(files);
        addColumns(fields.values());
        dropColumnsOtherThan(fields.keySet());
        String typing = TableState.typing(config, zone);
        List<StoredColumn> columns = types(files, zone)
                .update(fields.values(), typing.equals(before.typing()) ? typed.values() : List.of(), removed);
        return new TableState(before.reading(), typing, batch, columns, files);
    }

    long rowsAdded() {
        return rowsAdded;
    }

    private boolean isReadWhole(FollowedFile file) {
        return file.progress().equals(ReadProgress.NONE)
                || (look.toRead().contains(file.id())
                        && file.place() == FollowedFile.Place.CURRENT
                        && file.progress().resume().offset() == 0);
    }

    private void remove(Set<Integer> files) throws SQLException {
        if (!files.isEmpty()) {
            duck.run("DELETE FROM %s WHERE file BETWEEN %s AND %s AND file IN (SELECT unnest(%s))"
                    .formatted(rows, Collections.min(files), Collections.max(files), files));
            removed = true;
        }
    }

    private FollowedFile read(FollowedFile file, Reader reader, RowWriter writer) throws IOException, SQLException {
        ReadProgress earlier = file.progress();
        writer.begin(file);
        Optional<ReadProgress> progress = reader.read(file, writer);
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

    /**
     * The earlier files of which the first rows of their successors repeat one. Such a file was taken for a log because
     * it grew, but is an export that has been written again.
     */
    private Set<Integer> restated(List<FollowedFile> files) throws SQLException {
        Map<String, Integer> replaced = new HashMap<>();
        files.stream()
                .filter(file -> file.hasRows() && !file.isMatchedByPath() && !file.isRotatedByLogrotate())
                .forEach(file -> replaced.merge(file.name(), file.id(), Math::max));
        String cells = stored.values().stream().map(StoredColumn::cell).collect(Collectors.joining(", "));
        Set<Integer> restated = new HashSet<>();
        for (int i = 0; i < files.size(); i++) {
            FollowedFile file = files.get(i);
            Integer earlier = replaced.get(file.name());
            if (earlier != null
                    && file.isMatchedByPath()
                    && file.hasRows()
                    && !look.files().get(i).hasRows()) {
                String sql =
                        "SELECT 1 FROM %1$s WHERE file = %3$s AND hash(%2$s) IN (SELECT hash(%2$s) FROM %1$s WHERE file = %4$s) LIMIT 1";
                duck.rows(sql.formatted(rows, cells, earlier, file.id())).forEach(found -> restated.add(earlier));
            }
        }
        return restated;
    }

    private void insert(RowWriter writer) throws IOException, SQLException {
        if (writer.size() == 0) {
            return;
        }
        addColumns(writer.written());
        StringJoiner selected = new StringJoiner(", ").add("file, line, " + batch + " AS batch");
        for (FileColumn field : writer.written()) {
            String cell = StoredColumn.cell(field);
            selected.add(
                    field.holds() == Holds.EPOCH_SECONDS
                            ? "make_timestamptz(" + cell + " * 1000000) AS " + cell
                            : cell);
            Optional.ofNullable(typed.get(field.key()))
                    .flatMap(StoredColumn::conversion)
                    .ifPresent(selected::add);
        }
        duck.run("INSERT INTO " + rows + " BY NAME SELECT " + selected + " FROM " + writer.finish());
    }

    private void addColumns(Collection<FileColumn> fields) throws SQLException {
        for (FileColumn field : fields) {
            if (stored.putIfAbsent(field.key(), field) == null) {
                String type = switch (field.holds()) {
                    case EPOCH_SECONDS -> "TIMESTAMPTZ";
                    case INTEGERS -> "BIGINT";
                    default -> "VARCHAR";
                };
                duck.run("ALTER TABLE " + rows + " ADD COLUMN " + StoredColumn.cell(field) + " " + type);
            }
        }
    }

    private void dropColumnsOtherThan(Set<String> keys) throws SQLException {
        for (FileColumn field : stored.values()) {
            if (!keys.contains(field.key())) {
                duck.run("ALTER TABLE %1$s DROP COLUMN %2$s; ALTER TABLE %1$s DROP COLUMN IF EXISTS %3$s"
                        .formatted(rows, StoredColumn.cell(field), StoredColumn.value(field)));
            }
        }
    }

    /** The files' columns and those named in {@code types}, since JSON leaves out a key that has no value yet. */
    private Map<String, FileColumn> fields(List<FollowedFile> files) throws BadFile {
        Map<String, FileColumn> fields = new LinkedHashMap<>();
        Stream.concat(
                        files.stream().flatMap(file -> file.progress().columns().stream()),
                        config.types().keySet().stream().sorted().map(name -> new FileColumn(name, Holds.NOTHING)))
                .forEach(field -> fields.merge(field.key(), field, FileColumn::and));
        RowWriter.requireFew(fields.size());
        return fields;
    }

    private ColumnTypes types(List<FollowedFile> files, ZoneId zone) {
        Map<Integer, String> names = new HashMap<>();
        files.forEach(file -> names.put(file.id(), file.version().name()));
        Instant written = files.stream()
                .map(file -> file.version().modified())
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        return new ColumnTypes(duck, config, zone, rows, batch, written, names);
    }
}
