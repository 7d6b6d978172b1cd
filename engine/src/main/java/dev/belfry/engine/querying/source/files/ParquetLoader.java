package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.listing.FolderNames;
import dev.belfry.engine.querying.source.files.listing.Glob;
import dev.belfry.engine.querying.source.files.listing.S3Glob;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.support.Folders;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Parquet has types of its own and is read as it is. DuckDB's list of allowed files is fixed as it locks, so a file
 * that turns up later is read from a copy in the private folder, and so is an S3 object.
 */
final class ParquetLoader implements Loader {
    private final StoreNames names;
    private final FileTable config;
    private final Surroundings around;
    private final S3Glob objects;
    private final Path folder;
    private final Set<Path> allowed = new HashSet<>();
    private List<FileVersion> loaded = List.of();
    private Set<Path> copies = Set.of();

    ParquetLoader(StoreNames names, FileTable config, Surroundings around) {
        this.names = names;
        this.config = config;
        this.around = around;
        this.objects = new S3Glob(config.path(), around.buckets(), around.clock());
        this.folder = around.copies().resolve(digest(names.table()));
    }

    /** The files that DuckDB is to read where they are. */
    List<Path> readInPlace() throws IOException {
        for (FileVersion file : config.isOnS3() ? List.<FileVersion>of() : new Glob(config.path()).files()) {
            allowed.add(file.path().toRealPath());
        }
        return List.copyOf(allowed);
    }

    @Override
    public boolean load(DuckDbStatements duck) throws IOException, SQLException {
        if (config.dateFormat() != null || config.decimal() != null || config.isLog()) {
            throw new BadFile("`format`, `pattern`, `date_format` and `decimal` do not apply to Parquet; remove them");
        }
        List<FileVersion> files = config.isOnS3()
                ? objects.objects(around.horizon().since(names.table()))
                : new Glob(config.path()).files();
        if (files.isEmpty()) {
            throw Glob.noMatch(config.path());
        }
        if (files.equals(loaded)) {
            return false;
        }
        Set<Path> used = new HashSet<>();
        List<String> paths = new ArrayList<>();
        Map<FileVersion, Path> missing = new HashMap<>();
        for (FileVersion file : files) {
            if (!config.isOnS3() && allowed.contains(file.path().toRealPath())) {
                paths.add(file.name());
            } else {
                Path own = folder.resolve(digest(file.toString()));
                Path copy = copyIn(own, file);
                used.add(own);
                paths.add(copy.toString());
                if (Files.notExists(copy)) {
                    missing.put(file, copy);
                }
            }
        }
        copy(missing);
        replaceViews(duck, files, paths);
        loaded = files;
        dropCopiesExcept(used);
        return true;
    }

    private void replaceViews(DuckDbStatements duck, List<FileVersion> files, List<String> paths) throws SQLException {
        StringJoiner casts = new StringJoiner(", ", " REPLACE (", ")").setEmptyValue("");
        config.types()
                .forEach((column, type) ->
                        casts.add("CAST(%1$s AS %2$s) AS %1$s".formatted(DuckDbStatements.name(column), type)));
        try (DuckDbStatements.Transaction transaction = duck.begin()) {
            duck.run(
                    "CREATE OR REPLACE VIEW %s AS SELECT *%s, file_index AS %s FROM read_parquet(%s, union_by_name = true)"
                            .formatted(names.view(), casts, StoreNames.FILE_ID, DuckDbStatements.list(paths)));
            new StoredFiles(duck, names, false)
                    .replace(files.stream().map(FileVersion::name).toList());
            transaction.commit();
        }
    }

    /** Each version has a folder of its own, and under it those such as {@code day=2024-03-01}, which are columns. */
    private static Path copyIn(Path own, FileVersion file) {
        String name = file.name().substring(file.name().lastIndexOf('/') + 1);
        return own.resolve(FolderNames.columnFolders(file.name()) + name.replaceAll("[^\\w.-]", "_"));
    }

    private void copy(Map<FileVersion, Path> files) throws IOException {
        if (config.isOnS3()) {
            around.buckets().download(files);
            return;
        }
        for (Map.Entry<FileVersion, Path> file : files.entrySet()) {
            Path unfinished =
                    Files.createDirectories(file.getValue().resolveSibling("")).resolve(".copying");
            Files.copy(file.getKey().path(), unfinished, StandardCopyOption.REPLACE_EXISTING);
            Files.move(unfinished, file.getValue(), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Those of the last load stay too, for the statements that are under way. */
    private void dropCopiesExcept(Set<Path> used) throws IOException {
        try (Stream<Path> all = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            for (Path copy : all.filter(one -> !used.contains(one) && !copies.contains(one))
                    .toList()) {
                Folders.delete(copy);
            }
        }
        copies = used;
    }

    private static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
    }
}
