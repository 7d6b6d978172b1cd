package dev.belfry.engine.querying.source.files;

import dev.belfry.rules.config.SourceConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the rows of CSV and JSON Lines files in a typed table. While the types agree, only changed files are read. */
final class TextLoader implements Loader {
    static final String SCHEMA = "belfry_files";

    private static final Logger LOG = LoggerFactory.getLogger(TextLoader.class);

    private final String store;
    private final SourceConfig.FileTable config;
    private final Path folder;
    private final Set<String> noticed = new HashSet<>();
    private Map<FileVersion, List<FileColumn>> loaded = Map.of();
    private volatile List<TypedColumn> columns = List.of();

    TextLoader(String name, SourceConfig.FileTable config, Path folder) {
        this.store = SCHEMA + "." + DuckDbStatements.name("rows of " + name);
        this.config = config;
        this.folder = folder;
    }

    @Override
    public String load(DuckDbStatements duck, List<FileVersion> files) throws IOException, SQLException {
        Map<FileVersion, List<FileColumn>> fields = new HashMap<>(loaded);
        fields.keySet().retainAll(new HashSet<>(files));
        List<String> kept =
                fields.keySet().stream().map(file -> file.path().toString()).toList();
        // Until this load has succeeded, the next one cannot build on it.
        loaded = Map.of();
        fields.putAll(Staging.read(
                duck, files.stream().filter(file -> !fields.containsKey(file)).toList(), folder, this::notice));
        List<FileColumn> merged =
                allFields(files.stream().flatMap(file -> fields.getOrDefault(file, List.of()).stream()));
        Staging.widen(duck, merged);
        List<TypedColumn> found = Typing.of(duck, merged, config);
        if (kept.isEmpty()) {
            columns = found;
        } else if (!admit(found)) {
            return load(duck, files);
        }
        store(duck, kept);
        loaded = fields;
        return "SELECT " + each(TypedColumn::shown) + " FROM " + store;
    }

    @Override
    public Optional<String> explain(String failure, String sql) {
        return columns.stream()
                .flatMap(column -> column.explain(failure, sql).stream())
                .findFirst();
    }

    /** The files' fields and those named in {@code types}, since JSON leaves out a key that has no value yet. */
    private List<FileColumn> allFields(Stream<FileColumn> inFiles) throws BadFile {
        List<FileColumn> found = FileColumn.merge(inFiles);
        Stream<FileColumn> declared =
                config.types().keySet().stream().sorted().map(name -> new FileColumn(name, FileColumn.Holds.NOTHING));
        List<FileColumn> all = FileColumn.merge(Stream.concat(found.stream(), declared));
        if (all.size() > found.size() && found.stream().anyMatch(FileColumn::isInHeader)) {
            throw new BadFile("`types` names " + all.get(found.size()).name() + ", which is not in the header of "
                    + config.path());
        }
        if (all.isEmpty()) {
            throw new BadFile(config.path()
                    + " is empty, so its columns are not known; if that is normal, list them in the table's `types`");
        }
        return all;
    }

    private boolean admit(List<TypedColumn> found) {
        return found.size() == columns.size()
                && IntStream.range(0, found.size()).allMatch(i -> columns.get(i).admits(found.get(i)));
    }

    /** A new table each time, because an in-memory one never gives back the space of deleted rows. */
    private void store(DuckDbStatements duck, List<String> keptFiles) throws SQLException {
        String kept = "SELECT * FROM %s WHERE %s IN (SELECT unnest(%s)) UNION ALL "
                .formatted(store, Layout.FILE, DuckDbStatements.list(keptFiles));
        String staged = "SELECT %s, %s FROM %s".formatted(Layout.FILE, each(TypedColumn::stored), Staging.TABLE);
        duck.run("CREATE OR REPLACE TABLE " + store + " AS " + (keptFiles.isEmpty() ? staged : kept + staged));
    }

    private String each(BiFunction<TypedColumn, String, String> expression) {
        return columns.stream()
                .map(column -> expression.apply(
                                column, DuckDbStatements.name(column.field().key())) + " AS "
                        + DuckDbStatements.name(column.field().name()))
                .collect(Collectors.joining(", "));
    }

    private void notice(String message) {
        if (noticed.add(message)) {
            LOG.warn(message);
        }
    }
}
