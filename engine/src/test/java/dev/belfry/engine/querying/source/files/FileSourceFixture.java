package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.Sources;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.config.SourceConfig.FileTable;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A DuckDB source over the files of a temporary folder. */
abstract class FileSourceFixture {
    @TempDir
    Path home;

    Source source;

    @AfterEach
    void close() {
        source.close();
    }

    void open(Map<String, FileTable> tables, String setUp) throws IOException {
        Path init = setUp.isEmpty() ? null : write("setup.sql", setUp);
        SourceConfig config =
                TestSources.source("logs", Syntax.DUCKDB, new SourceConfig.DuckDb(tables, init, Map.of()));
        source = new Sources(TestSources.config(home, Set.of(), config)).get("logs");
    }

    Path write(String name, String text) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        return Files.writeString(home.resolve(name), text);
    }
}
