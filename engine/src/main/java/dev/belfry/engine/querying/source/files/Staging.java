package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.support.Folders;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Text files, read into a temporary table that has only text in it. DuckDB reads them from tidied copies, which hold
 * still while a log grows and keep every row on its original line.
 */
final class Staging {
    static final String TABLE = "temp.staged";

    /** A copy is named after the place of its original in the list. */
    private static final int DIGITS = 8;

    private static final int MAX_COLUMNS = 1_000;

    private Staging() {}

    /** Adds the columns that only other files have. */
    static void widen(DuckDbStatements duck, List<FileColumn> fields) throws SQLException {
        Set<String> present =
                duck.rows("DESCRIBE " + TABLE).stream().map(row -> row.get(0)).collect(Collectors.toSet());
        for (FileColumn field : fields) {
            if (!present.contains(field.key())) {
                duck.run("ALTER TABLE " + TABLE + " ADD COLUMN " + DuckDbStatements.name(field.key()) + " VARCHAR");
            }
        }
    }

    /**
     * @param notice hears of each line that is left out
     * @return the fields of each file
     */
    static Map<FileVersion, List<FileColumn>> read(
            DuckDbStatements duck, List<FileVersion> files, Path folder, Consumer<String> notice)
            throws IOException, SQLException {
        Path copies = Files.createTempDirectory(Files.createDirectories(folder), "copies");
        Map<String, FileVersion> originals = new LinkedHashMap<>();
        try {
            Map<Layout, List<String>> layouts = new LinkedHashMap<>();
            for (FileVersion file : files) {
                Path copy = copies.resolve(String.format(Locale.ROOT, "%0" + DIGITS + "d", originals.size()));
                originals.put(copy.toString(), file);
                layouts.computeIfAbsent(copy(file.path(), copy, notice), layout -> new ArrayList<>())
                        .add(copy.toString());
            }
            return stage(duck, layouts, originals);
        } catch (SQLException e) {
            Optional<String> culprit = originals.keySet().stream()
                    .filter(String.valueOf(e.getMessage())::contains)
                    .findFirst();
            if (culprit.isEmpty()) {
                throw e;
            }
            Path file = Objects.requireNonNull(originals.get(culprit.get())).path();
            throw new DuckDbError(String.valueOf(e.getMessage()), Path.of(culprit.get()), file).worded();
        } finally {
            Folders.delete(copies);
        }
    }

    private static Layout copy(Path file, Path copy, Consumer<String> notice) throws IOException {
        try (Lines lines = new Lines(file);
                Writer out = Files.newBufferedWriter(copy)) {
            Layout layout = Layout.of(lines);
            Layout.Judge judge = layout.judge(lines);
            for (String line = lines.next(); line != null; line = lines.next()) {
                switch (judge.judge(line)) {
                    case ROW -> out.write(line);
                    case HALF_WRITTEN ->
                        notice.accept(
                                "the last line of " + file + " is half written, and is left out until it is complete");
                    case TITLE ->
                        notice.accept("line " + lines.number() + " of " + file
                                + " stands above the header, and is taken for a title");
                    case TOTALS ->
                        notice.accept(
                                "line " + lines.number() + " of " + file + " is taken for totals, and is left out");
                    case PERHAPS_TOTALS -> {
                        out.write(line);
                        notice.accept("line " + lines.number() + " of " + file
                                + " counts as a row; remove it if it holds totals");
                    }
                    case NO_ROW -> {}
                }
                out.write('\n');
            }
            return layout;
        }
    }

    private static Map<FileVersion, List<FileColumn>> stage(
            DuckDbStatements duck, Map<Layout, List<String>> layouts, Map<String, FileVersion> originals)
            throws BadFile, SQLException {
        Map<String, List<FileColumn>> byCopy = new HashMap<>();
        StringJoiner selects =
                new StringJoiner(" UNION ALL BY NAME ").add("SELECT '' AS " + Layout.FILE + " WHERE false");
        for (Map.Entry<Layout, List<String>> group : layouts.entrySet()) {
            Map<String, List<FileColumn>> found = group.getKey().fields(duck, group.getValue());
            List<FileColumn> all =
                    found.values().stream().flatMap(List::stream).distinct().toList();
            if (FileColumn.merge(all.stream()).size() > MAX_COLUMNS) {
                throw new BadFile("its files have more than 1,000 columns, which is the limit");
            }
            byCopy.putAll(found);
            if (!all.isEmpty()) {
                selects.add(group.getKey().select(group.getValue(), all));
            }
        }
        List<String> paths =
                originals.values().stream().map(file -> file.path().toString()).toList();
        duck.run(
                "CREATE OR REPLACE TEMP TABLE %1$s AS SELECT * REPLACE ((%3$s::VARCHAR[])[CAST(%2$s[-%5$s:] AS INT) + 1] AS %2$s) FROM (%4$s)"
                        .formatted(TABLE, Layout.FILE, DuckDbStatements.list(paths), selects, DIGITS));
        Map<FileVersion, List<FileColumn>> fields = new LinkedHashMap<>();
        originals.forEach((copy, file) -> fields.put(file, byCopy.getOrDefault(copy, List.of())));
        return fields;
    }
}
