package dev.belfry.engine.querying.source.files;

import dev.belfry.rules.config.SourceConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * Parquet has types of its own and is read as it is. DuckDB's list of allowed files is fixed as it locks, so a file
 * that turns up later is read from a copy in the private folder.
 */
final class ParquetLoader implements Loader {
    private final SourceConfig.FileTable config;
    private final Path folder;
    private final Set<Path> allowed = new HashSet<>();
    private final Map<FileVersion, Path> copies = new HashMap<>();

    ParquetLoader(SourceConfig.FileTable config, Path folder) {
        this.config = config;
        this.folder = folder.resolve(UUID.randomUUID().toString());
    }

    List<Path> readInPlace(List<FileVersion> files) throws IOException {
        for (FileVersion file : files) {
            allowed.add(file.path().toRealPath());
        }
        return List.copyOf(allowed);
    }

    @Override
    public String load(DuckDbStatements duck, List<FileVersion> files) throws IOException {
        if (config.dateFormat() != null || config.decimal() != null) {
            throw new BadFile("`date_format` and `decimal` do not apply to Parquet; remove them");
        }
        dropCopiesExcept(files);
        List<String> paths = new ArrayList<>();
        for (FileVersion file : files) {
            paths.add((allowed.contains(file.path().toRealPath()) ? file.path() : copy(file)).toString());
        }
        StringJoiner casts = new StringJoiner(", ", " REPLACE (", ")").setEmptyValue("");
        config.types()
                .forEach((column, type) ->
                        casts.add("CAST(%1$s AS %2$s) AS %1$s".formatted(DuckDbStatements.name(column), type)));
        return "SELECT *" + casts + " FROM read_parquet(" + DuckDbStatements.list(paths) + ", union_by_name = true)";
    }

    /** Under its whole path, which keeps the values of partition folders such as {@code day=2024-03-01}. */
    private Path copy(FileVersion file) throws IOException {
        Path copy = copyOf(file.path());
        if (!copies.containsKey(file)) {
            Path parent = Files.createDirectories(Objects.requireNonNull(copy.getParent()));
            Path unfinished = Files.copy(file.path(), parent.resolve(".copying"), StandardCopyOption.REPLACE_EXISTING);
            copies.put(file, Files.move(unfinished, copy, StandardCopyOption.ATOMIC_MOVE));
        }
        return copy;
    }

    private void dropCopiesExcept(List<FileVersion> files) throws IOException {
        Set<Path> stale = new HashSet<>(copies.values());
        files.forEach(file -> stale.remove(copyOf(file.path())));
        for (Path copy : stale) {
            Files.deleteIfExists(copy);
        }
        copies.keySet().retainAll(new HashSet<>(files));
    }

    private Path copyOf(Path file) {
        return folder.resolve(file.subpath(0, file.getNameCount())).normalize();
    }
}
