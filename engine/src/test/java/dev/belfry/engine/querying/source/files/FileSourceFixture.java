package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.LinePattern;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.config.SourceConfig.FileTable;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import dev.belfry.rules.read.config.ConfigReader;
import dev.belfry.rules.sql.Syntax;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A DuckDB source over the files of a temporary folder. */
abstract class FileSourceFixture {
    @TempDir
    Path home;

    Source source;
    FileSources files;

    /** The files' clock. It starts a little ahead, so that what a test has just written has stood still. */
    Instant now = Instant.now().plusSeconds(300);

    boolean inDaemon;
    SourceConfig.S3 s3 = SourceConfig.S3.DEFAULT;
    private Config config;
    private Sources sources;

    @AfterEach
    void close() {
        if (sources != null) {
            sources.close();
        }
    }

    void open(Map<String, FileTable> tables, String setUp) throws IOException {
        Path init = setUp.isEmpty() ? null : write("setup.sql", setUp);
        config = TestSources.config(
                home,
                Set.of(),
                TestSources.source("logs", Syntax.DUCKDB, new SourceConfig.DuckDb(tables, init, s3, Map.of())));
        restart();
    }

    /** Opens the table {@code app}. */
    void open(String path, FileTable.Format format) throws IOException {
        open(Map.of("app", new FileTable(home.resolve(path).toString(), format, null, null, null, Map.of())), "");
    }

    void openWithPattern(String path, String pattern) throws IOException {
        open(
                Map.of(
                        "app",
                        new FileTable(
                                home.resolve(path).toString(), null, LinePattern.parse(pattern), null, null, Map.of())),
                "");
    }

    void restart() {
        close();
        files = new FileSources(config, inDaemon, () -> now);
        sources = new Sources(config, files);
        source = sources.get("logs");
    }

    List<String> query(String sql) {
        return TestSources.lines(source, sql);
    }

    String warnings() {
        return String.join("\n", files.of("logs").orElseThrow().warnings().values());
    }

    /** A monitor with this window on the table {@code app}. */
    List<Monitor> monitorWithWindow(String window) throws IOException {
        return monitor("which: {table: app, time: ts}, what: {sql: 'false', window: " + window + "}");
    }

    void keepFor(List<Monitor> monitors) {
        files.of("logs").orElseThrow().demand().keepFor(monitors, List.of(), Duration.ofDays(90), now);
    }

    List<Monitor> monitor(String keys) throws IOException {
        write("rules/app.yaml", "monitors: [{name: m, who: [team], " + keys + "}]");
        Path file = write("belfry.yaml", "sources: {logs: {type: duckdb}}\ndestinations: {team: {type: log}}\n");
        Config other = ConfigReader.read(file, name -> null);
        return new RuleReader(other)
                .read(RuleFiles.scan(other.rules()), Map.of())
                .strict()
                .monitors();
    }

    void append(String name, String text) throws IOException {
        Files.writeString(home.resolve(name), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    void move(String from, String to) throws IOException {
        Files.move(home.resolve(from), home.resolve(to), StandardCopyOption.REPLACE_EXISTING);
    }

    Path parquet(String name, String select) throws IOException, SQLException {
        Path file = write(name, "");
        try (Connection connection = new org.duckdb.DuckDBDriver().connect("jdbc:duckdb:", new Properties())) {
            new DuckDbStatements(connection).run("COPY (" + select + ") TO " + DuckDbStatements.text(file.toString()));
        }
        return file;
    }

    static byte[] zipped(byte[] bytes) throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(bytes);
        }
        return zipped.toByteArray();
    }

    void gzip(String name) throws IOException {
        Files.write(home.resolve(name + ".gz"), zipped(Files.readAllBytes(home.resolve(name))));
        Files.delete(home.resolve(name));
    }

    Path write(String name, String text) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        return Files.writeString(home.resolve(name), text);
    }
}
