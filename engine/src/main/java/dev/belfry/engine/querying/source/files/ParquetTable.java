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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * Parquet has types of its own and is read as it is. DuckDB's list of allowed files is fixed as it locks, so a file
 * that appears later is read from a copy in the private folder, and so is an S3 object.
 */
final class ParquetTable extends LoadedTable {
    private final S3Glob objects;
    private final Path folder;
    private final Set<Path> allowed = new HashSet<>();
    private List<FileVersion> loaded = List.of();
    private Set<Path> copies = Set.of();
    private List<String> paths = List.of();

    ParquetTable(String name, FileTable config, LoadContext context) {
        super(name, config, context);
        this.objects = context.objects(config.path());
        this.folder = context.copies().resolve(digest(name));
    }

    @Override
    synchronized List<Path> readInPlace() {
        try {
            for (FileVersion file : config.isOnS3() ? List.<FileVersion>of() : new Glob(config.path()).files()) {
                allowed.add(file.path().toRealPath());
            }
        } catch (IOException reportedWhenRead) {
            // Loading the table fails in the same way.
        }
        return List.copyOf(allowed);
    }

    @Override
    boolean load(DuckDbStatements duck) throws IOException {
        if (config.dateFormat() != null || config.decimal() != null || config.isLog()) {
            throw new BadFile("`format`, `pattern`, `date_format` and `decimal` do not apply to Parquet; remove them");
        }
        List<FileVersion> files =
                config.isOnS3() ? objects.objects(context.demand().of(name).since()) : new Glob(config.path()).files();
        if (files.isEmpty()) {
            throw Glob.noMatch(config.path());
        }
        if (files.equals(loaded)) {
            return false;
        }
        Set<Path> used = new HashSet<>();
        List<String> readable = new ArrayList<>();
        Map<FileVersion, Path> missing = new HashMap<>();
        for (FileVersion file : files) {
            if (!config.isOnS3() && allowed.contains(file.path().toRealPath())) {
                readable.add(file.name());
            } else {
                Path own = folder.resolve(digest(file.toString()));
                Path copy = copyIn(own, file);
                used.add(own);
                readable.add(copy.toString());
                if (Files.notExists(copy)) {
                    missing.put(file, copy);
                }
            }
        }
        copy(missing);
        loaded = files;
        paths = readable;
        dropCopiesExcept(used);
        return true;
    }

    @Override
    synchronized String selectRows(boolean withFileName, boolean forProducts) {
        StringJoiner columns = new StringJoiner(", ", "* REPLACE (", ")").setEmptyValue("*");
        config.types()
                .forEach((column, type) ->
                        columns.add("CAST(%1$s AS %2$s) AS %1$s".formatted(DuckDbStatements.name(column), type)));
        List<String> names = loaded.stream().map(FileVersion::name).toList();
        return "SELECT %s%s FROM read_parquet(%s, union_by_name = true)"
                .formatted(
                        columns,
                        withFileName ? ", " + DuckDbStatements.list(names) + "[file_index::INT + 1] AS _file" : "",
                        DuckDbStatements.list(paths));
    }

    /** Each version has a folder of its own, and under it those such as {@code day=2024-03-01}, which are columns. */
    private static Path copyIn(Path own, FileVersion file) {
        String name = file.name().substring(file.name().lastIndexOf('/') + 1);
        return own.resolve(FolderNames.columnFolders(file.name()) + name.replaceAll("[^\\w.-]", "_"));
    }

    private void copy(Map<FileVersion, Path> files) throws IOException {
        if (config.isOnS3()) {
            context.buckets().download(files);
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
        for (Path copy : Folders.entries(folder)) {
            if (!used.contains(copy) && !copies.contains(copy)) {
                Folders.delete(copy);
            }
        }
        copies = used;
    }

    private static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
    }
}
