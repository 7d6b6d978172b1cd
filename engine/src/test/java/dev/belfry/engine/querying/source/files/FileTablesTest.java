package dev.belfry.engine.querying.source.files;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static dev.belfry.engine.querying.source.TestSources.lines;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.SourceException.Kind;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files a table has, and how it follows them. */
class FileTablesTest extends FileSourceFixture {
    @Test
    void aMistypedTableNamesTheOneThatWasMeant() throws IOException {
        open("", "job_runs", "runs.csv");
        assertFails(() -> lines(source, "SELECT * FROM jobruns"), Kind.STATEMENT, "\"jobruns\"; try \"job_runs\"");
    }

    @Test
    void aChangedFileIsReadAfresh() throws IOException {
        open("", "runs", "runs.csv");
        for (int depth = 1; depth <= 3; depth++) {
            write("runs.csv", "queue,depth\nmail," + depth + "\n");
            assertThat(lines(source, "SELECT * FROM runs")).containsExactly("mail|" + depth);
        }
    }

    @Test
    void aGlobFollowsFilesAsTheyComeGrowAndGo() throws IOException {
        write("logs/a/1.csv", "n\n1\n");
        write("logs/.unfinished.csv", "n\n1000\n");
        open("", "ops.runs", "logs/**/*.csv*");
        assertThat(lines(source, "SELECT sum(n) FROM ops.runs")).containsExactly("1");

        try (OutputStream zipped = new GZIPOutputStream(Files.newOutputStream(home.resolve("logs/2.csv.gz")))) {
            zipped.write("n\n10\n".getBytes(StandardCharsets.UTF_8));
        }
        assertThat(lines(source, "SELECT sum(n) FROM ops.runs")).containsExactly("11");
        Files.writeString(home.resolve("logs/a/1.csv"), "0.5\n", APPEND);
        assertThat(lines(source, "SELECT sum(n) FROM ops.runs")).containsExactly("11.5");
        Files.delete(home.resolve("logs/a/1.csv"));
        assertThat(lines(source, "SELECT sum(n) FROM ops.runs")).containsExactly("10");
    }

    @Test
    void anUnchangedFileIsNotReadAgain() throws IOException {
        Path old = write("1.csv", "n\n1\n");
        FileTime longAgo = FileTime.from(Instant.EPOCH);
        Files.setLastModifiedTime(old, longAgo);
        open("", "runs", "*.csv");
        assertThat(lines(source, "SELECT sum(n) FROM runs")).containsExactly("1");

        Files.setLastModifiedTime(write("1.csv", "n\n7\n"), longAgo);
        write("2.csv", "n\n10\n");
        assertThat(lines(source, "SELECT sum(n) FROM runs")).containsExactly("11");
    }

    @Test
    void filesAreMatchedByColumnNameWhateverTheirLayout() throws IOException {
        write("1.log", "job,rows\nload,1\n");
        write("2.log", "Rows;note;JOB\n2;new;sync\n");
        write("3.log", "{\"job\": \"copy\", \"rows\": 3}\n");
        write("4.log", "");
        open("", "runs", "*.log");
        assertThat(lines(source, "SELECT * FROM runs ORDER BY rows"))
                .containsExactly("load|1|null", "sync|2|new", "copy|3|null");
    }

    @Test
    void aMissingFileFailsOnlyItsOwnTableUntilItAppears() throws IOException {
        write("runs.csv", "job\nlate\n");
        open("", "runs", "runs.csv", "late", "late.csv");
        assertFails(
                () -> lines(source, "SELECT * FROM late"), Kind.STATEMENT, "table late", "no file matches", "late.csv");
        assertThat(lines(source, "SELECT * FROM runs WHERE job = 'late'")).containsExactly("late");

        write("late.csv", "n\n1\n");
        assertThat(lines(source, "SELECT * FROM late")).containsExactly("1");
        Files.delete(home.resolve("late.csv"));
        assertFails(() -> lines(source, "SELECT * FROM late"), Kind.STATEMENT, "no file matches");
    }

    @Test
    void aViewFromTheSetUpFollowsItsFiles() throws IOException {
        write("runs.csv", "n\n1\n");
        write("limits.csv", "most\n5\n");
        open(
                "CREATE VIEW doubled AS SELECT n * 2 AS n FROM runs; CREATE TABLE limits AS FROM 'limits.csv'",
                "runs",
                "runs.csv");
        assertThat(lines(source, "SELECT * FROM doubled, limits")).containsExactly("2|5");
        write("runs.csv", "n\n20\n");
        assertThat(lines(source, "SELECT * FROM doubled")).containsExactly("40");
    }

    @Test
    void parquetIsReadFromFilesOldAndNew() throws Exception {
        parquet("day=2024-03-01/a.parquet", "SELECT 1 AS n");
        open("", "runs", "*/*.parquet");
        assertThat(lines(source, "SELECT n, day FROM runs")).containsExactly("1|2024-03-01");

        parquet("day=2024-03-02/a.parquet", "SELECT 'x' AS note, 2 AS n");
        assertThat(lines(source, "SELECT n, day, note FROM runs ORDER BY n"))
                .containsExactly("1|2024-03-01|null", "2|2024-03-02|x");
        assertThat(lines(source, "SELECT _file FROM runs ORDER BY n"))
                .containsExactly(home + "/day=2024-03-01/a.parquet", home + "/day=2024-03-02/a.parquet");
        parquet("day=2024-03-01/a.parquet", "SELECT 3 AS n");
        parquet("day=2024-03-02/a.parquet", "SELECT 4 AS n");
        assertThat(lines(source, "SELECT n FROM runs ORDER BY n")).containsExactly("3", "4");

        write("day=2024-03-03/a.parquet", "PAR1 and no more");
        assertFails(
                () -> lines(source, "SELECT n FROM runs"), Kind.STATEMENT, "table runs", "day=2024-03-03/a.parquet");
    }

    @ParameterizedTest
    @ValueSource(strings = {"read_text('%s/belfry.yaml')", "read_csv('belfry.yaml')", "glob('%s/*')", "'%s/other.csv'"})
    void aFileBesideTheConfiguredOnesIsOutOfReach(String from) throws Exception {
        write("belfry.yaml", "password: hunter2\n");
        write("other.csv", "n\n1\n");
        write("runs-1.csv", "n\n1\n");
        parquet("a.parquet", "SELECT 1 AS n");
        open("", "runs", "runs-*.csv", "events", "*.parquet");
        assertFails(
                () -> lines(source, "SELECT * FROM runs, events, " + from.replace("%s", home.toString())),
                Kind.STATEMENT,
                "Permission");
    }

    @Test
    void statementsSideBySideSeeWholeVersionsOfAFile() throws IOException {
        write("runs.csv", "n\n1\n-1\n");
        open("", "runs", "runs.csv");
        AtomicBoolean writing = new AtomicBoolean(true);
        Runnable reader = () -> {
            do {
                assertThat(lines(source, "SELECT sum(n), count(*) FROM runs")).containsExactly("0|2");
            } while (writing.get());
        };
        List<CompletableFuture<Void>> readers = Stream.generate(
                        () -> CompletableFuture.runAsync(reader, task -> new Thread(task).start()))
                .limit(2)
                .toList();
        for (int n = 2; n < 20; n++) {
            Files.move(
                    write("next", "n\n" + n + "\n-" + n + "\n"),
                    home.resolve("runs.csv"),
                    StandardCopyOption.ATOMIC_MOVE);
            assertThat(lines(source, "SELECT max(n) FROM runs")).containsExactly(String.valueOf(n));
        }
        writing.set(false);
        readers.forEach(CompletableFuture::join);
    }

    private void open(String setUp, String... namesAndPaths) throws IOException {
        Map<String, FileTable> tables = new HashMap<>();
        for (int i = 0; i < namesAndPaths.length; i += 2) {
            tables.put(
                    namesAndPaths[i],
                    FileTable.of(home.resolve(namesAndPaths[i + 1]).toString()));
        }
        open(tables, setUp);
    }
}
