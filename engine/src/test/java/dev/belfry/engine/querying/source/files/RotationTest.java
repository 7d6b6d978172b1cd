package dev.belfry.engine.querying.source.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.engine.alerting.store.database.Backup;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.querying.source.files.store.RowStore;
import dev.belfry.engine.support.Folders;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig.FileTable;
import dev.belfry.rules.config.SourceConfig.FileTable.Format;
import dev.belfry.rules.model.Monitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table in the daemon, while its files are written, rotated and replaced. */
class RotationTest extends FileSourceFixture {
    @BeforeEach
    void asTheDaemon() {
        inDaemon = true;
    }

    @Test
    void aRenamedCsvKeepsItsRowsAndItsLastLines() throws IOException {
        write("app.csv", "job\na\n");
        open("app.csv", null);
        assertThat(query("SELECT * FROM app")).containsExactly("a");
        append("app.csv", "b\n");
        move("app.csv", "app.csv.1");
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b");
        write("app.csv", "job\nc\n");
        append("app.csv.1", "late\n");
        assertThat(query("SELECT * FROM app")).containsExactlyInAnyOrder("a", "b", "c", "late");
        Files.delete(home.resolve("app.csv.1"));
        restart();
        assertThat(query("SELECT count(*), count(DISTINCT _file) FROM app")).containsExactly("4|1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"truncated", "deleted", "app-2024-03-01.csv", "app.old"})
    void aFileThatWasSeenToGrowIsALogWithoutAFormat(String fate) throws IOException {
        growCsv(monitorWithWindow("1h"));

        switch (fate) {
            case "truncated" -> write("app.csv", "");
            case "deleted" -> Files.delete(home.resolve("app.csv"));
            default -> move("app.csv", fate);
        }
        assertThat(query("SELECT job FROM app")).containsExactly("a", "b");

        append("app.csv", "job,status\nc,OK\n");
        assertThat(query("SELECT job FROM app")).containsExactly("a", "b", "c");

        restart();
        keepFor(monitorWithWindow("1h"));
        write("app.csv", "job,status\nd,OK\n");
        assertThat(query("SELECT job FROM app")).containsExactly("a", "b", "c", "d");
    }

    @Test
    void soIsOneOfJsonLines() throws IOException {
        write("app.jsonl", "{\"n\":1}\n");
        open("app.jsonl", null);
        keepFor(monitorWithWindow("1h"));
        query("SELECT n FROM app");
        append("app.jsonl", "{\"n\":2}\n");
        query("SELECT n FROM app");

        write("app.jsonl", "{\"n\":3}\n");
        assertThat(query("SELECT n FROM app")).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"at once", "after a truncation", "after a rename"})
    void anExportThatGrewIsReplacedByOneThatRepeatsARow(String when) throws IOException {
        growCsv(monitorWithWindow("1h"));
        if (when.equals("after a truncation")) {
            write("app.csv", "");
            query("SELECT job FROM app");
        } else if (when.equals("after a rename")) {
            move("app.csv", "app-2024-03-01.csv");
        }

        write("app.csv", "job,status\na,FAILED\nb,OK\n");
        assertThat(query("SELECT * FROM app")).containsExactly("a|FAILED", "b|OK");

        write("app.csv", "job,status\nc,OK\n");
        assertThat(query("SELECT * FROM app")).containsExactly("c|OK");
    }

    @Test
    void aMonitorWithoutATimeSeesAFileThatGrewAsItIsNow() throws IOException {
        growCsv(monitor("which: {table: app}, what: {measure: count(*), above: 0}"));

        write("app.csv", "job,status\n");
        assertThat(query("SELECT * FROM app")).isEmpty();
    }

    @Test
    void aColumnGoesWithItsLastFileAndCanComeBackInAnotherType() throws IOException {
        write("1.csv", "n\n1\n");
        write("2.csv", "n,extra\n2,5\n");
        open("*.csv", null);
        assertThat(query("SELECT * FROM app")).containsExactly("1|null", "2|5");

        Files.delete(home.resolve("2.csv"));
        assertThat(query("SELECT * FROM app")).containsExactly("1");

        restart();
        write("3.csv", "n,Extra\n3,2024-03-01\n");
        assertThat(query("SELECT n, extra + 1 FROM app")).containsExactly("1|null", "3|2024-03-02");
    }

    @Test
    void aBackupHoldsTheRowsOfFilesThatHaveGone() throws IOException {
        Config.StateFolder state = new Config.StateFolder(home.resolve("state"));
        StateDatabase.open(state).close();
        write("app.log", "a\n");
        open("app.log", Format.LINES);
        query("SELECT * FROM app");
        write("app.log", "b\n");
        query("SELECT * FROM app");

        Backup.write(state.folder(), home.resolve("backup"));
        close();
        Folders.delete(state.folder());
        Files.createDirectory(state.folder());
        move("backup", "state/belfry.db");
        StateDatabase.open(state).close();
        restart();
        append("app.log", "c\n");
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b", "c");

        write("app.log", "d\n");
        close();
        StateDatabase.open(state).close();
        restart();
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b", "c", "d");
    }

    @Test
    void noRowIsStoredWhileABackupCopiesTheStore() throws IOException {
        write("app.log", "a\n");
        open("app.log", Format.LINES);
        query("SELECT * FROM app");
        append("app.log", "b\n");
        List<CompletableFuture<List<String>>> reads = new ArrayList<>();

        RowStore.copyAll(home.resolve("state"), file -> {
            reads.add(CompletableFuture.supplyAsync(() -> query("SELECT * FROM app")));
            assertThatThrownBy(() -> reads.get(0).get(150, TimeUnit.MILLISECONDS))
                    .isInstanceOf(TimeoutException.class);
        });
        assertThat(reads.get(0).join()).containsExactly("a", "b");
    }

    @Test
    void anExportThatIsPutAsideAndWrittenAnewIsReplaced() throws IOException {
        write("app.csv.1", "job\ndownloaded twice\n");
        write("app.csv", "job\na\n");
        open("app.csv", null);
        assertThat(query("SELECT * FROM app")).containsExactly("a");
        move("app.csv", "app-2024-03-01.csv");
        write("app.csv", "job\nb\n");
        assertThat(query("SELECT * FROM app")).containsExactly("b");
    }

    @ParameterizedTest
    @ValueSource(ints = {2_000, 400_000})
    void anExportThatIsEditedInTheMiddleAndGrowsIsReadAgain(int half) throws IOException {
        String rows = "load,OK\n".repeat(half);
        write("app.csv", "job,status\n" + rows + "sync,OK\n" + rows);
        now = Instant.now();
        open("app.csv", null);
        assertThat(query("SELECT status FROM app WHERE job = 'sync'")).containsExactly("OK");
        write("app.csv", "job,status\n" + rows + "sync,NO\n" + rows + rows.substring(0, 8));
        now = now.plusSeconds(half > 2_000 ? 60 : 0);
        assertThat(query("SELECT status FROM app WHERE job = 'sync'")).containsExactly("NO");
    }

    @Test
    void aCopyThatLacksTheLastLinesThatWereReadAddsNothing() throws IOException {
        write("app.log", "a\n");
        open("app.log", Format.LINES);
        Files.copy(home.resolve("app.log"), home.resolve("app.log.1"));
        append("app.log", "b\n");
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b");
        write("app.log", "\0\0\0\0c\n");
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b", "c");
        gzip("app.log.1");
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b", "c");
    }

    @Test
    void aLogThatIsTruncatedOrReplacedWhileTheDaemonIsDownKeepsItsRows() throws IOException {
        write("app.log", "a\nb\n");
        open("app.log", Format.LINES);
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b");
        restart();
        write("app.log", "c\n");
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b", "c");
        restart();
        write("next", "d\ne\nf\n");
        move("next", "app.log");
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b", "c", "d", "e", "f");
    }

    @Test
    void aLogIsFollowedToAnyNameAndThroughALink() throws IOException {
        Files.createSymbolicLink(home.resolve("app.log"), write("days/monday", "a\n"));
        open("app.log", Format.LINES);
        assertThat(query("SELECT * FROM app")).containsExactly("a");
        append("days/monday", "b\n");
        Files.delete(home.resolve("app.log"));
        Files.createSymbolicLink(home.resolve("app.log"), write("days/tuesday", "c\n"));
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b", "c");
        append("days/tuesday", "d\n");
        move("days/tuesday", "days/tuesday.old");
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b", "c", "d");
        write("days/tuesday", "e\n");
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b", "c", "d", "e");
    }

    @Test
    void aLinkBesideItsFileCountsNothingTwice() throws IOException {
        Files.createSymbolicLink(home.resolve("current.log"), write("monday.log", "a\n"));
        open("*.log", Format.LINES);
        assertThat(query("SELECT * FROM app")).containsExactly("a");
        Files.delete(home.resolve("current.log"));
        Files.createSymbolicLink(home.resolve("current.log"), write("tuesday.log", "b\n"));
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b");
    }

    @Test
    void aLogThatIsEditedDoesNotCountTwice() throws IOException {
        String start = "a line\n".repeat(200);
        write("app.log", start + "a password\nlast\n");
        open("app.log", Format.LINES);
        assertThat(query("SELECT count(*) FROM app")).containsExactly("202");
        write("app.log", start + "last\n");
        assertThat(query("SELECT count(*) FROM app")).containsExactly("201");
    }

    @Test
    void aWideHeaderDoesNotMakeATruncationAnEdit() throws IOException {
        String header = "n," + "x".repeat(2_000) + "\n";
        write("app.csv", header + "1,a\n");
        open("app.csv", Format.CSV);
        query("SELECT n FROM app");

        write("app.csv", header + "2,b\n");
        assertThat(query("SELECT n FROM app")).containsExactly("1", "2");
    }

    @Test
    void aRestartReadsOnlyNewBytes() throws IOException {
        String padding = "-\n".repeat(1_000);
        write("app.log", padding + "read\n" + padding);
        open("app.log", Format.LINES);
        query("SELECT * FROM app");
        restart();
        write("app.log", padding + "skip\n" + padding + "new\n");
        assertThat(query("SELECT * FROM app WHERE line <> '-'")).containsExactly("read", "new");
    }

    @Test
    void aLastLineWaitsUntilItsFileStandsStillAndCanStillGrow() throws IOException {
        write("app.log", "a\nb");
        now = Instant.now();
        open("app.log", Format.LINES);
        assertThat(query("SELECT * FROM app")).containsExactly("a");
        now = now.plusSeconds(5);
        assertThat(query("SELECT * FROM app")).containsExactly("a", "b");
        restart();
        append("app.log", "c\r");
        assertThat(query("SELECT * FROM app")).containsExactly("a", "bc");
        append("app.log", "\nd\r\n");
        assertThat(query("SELECT * FROM app")).containsExactly("a", "bc", "d");
    }

    @Test
    void anExportWithoutALastLineEndKeepsThatRowAsItIsWrittenAnew() throws IOException {
        write("app.csv", "depth\n1");
        open("app.csv", null);
        assertThat(query("SELECT * FROM app")).containsExactly("1");
        write("app.csv", "depth\n2");
        now = Instant.now();
        assertThat(query("SELECT * FROM app")).containsExactly("2");
        assertThat(query("SELECT * FROM app")).containsExactly("2");
    }

    @Test
    void aCommandReadsTheRotationsThatItsMonitorsReachAndNoOtherLog() throws IOException {
        inDaemon = false;
        write("app.log", "new\n");
        write("app-2.log", "another worker\n");
        write("app.log.1", "yesterday\n");
        write("app.log.2", "last week\n");
        gzip("app.log.2");
        Files.setLastModifiedTime(home.resolve("app.log.2.gz"), FileTime.from(now.minus(Duration.ofDays(7))));
        open("app.log", Format.LINES);
        files.willRead(monitorWithWindow("1h").get(0), now, null);
        assertThat(query("SELECT * FROM app")).containsExactly("yesterday", "new");
        files.willRead(monitorWithWindow("7d").get(0), now, null);
        assertThat(query("SELECT * FROM app")).containsExactlyInAnyOrder("last week", "yesterday", "new");
    }

    @Test
    void theRowsOfADeletedLogStayAsLongAsAMonitorCanNeedThem() throws IOException {
        Files.setLastModifiedTime(write("1.log", "old\n"), FileTime.from(now.minusSeconds(7200)));
        write("2.log", "newest\n");
        open("*.log", Format.LINES);
        query("SELECT * FROM app");
        Files.delete(home.resolve("1.log"));
        Files.delete(home.resolve("2.log"));
        for (int day = 1; day <= 8; day++) {
            now = now.plus(Duration.ofDays(1));
            keepFor(monitorWithWindow("3d"));
            assertThat(query("SELECT * FROM app")).isEqualTo(day < 5 ? List.of("old", "newest") : List.of("newest"));
        }
        assertThat(warnings()).contains("no file matches");
    }

    @Test
    void aWarningAboutALogEndsByItself() throws IOException {
        write("app.log", "a=1\noh dear\na=2\n");
        now = Instant.now();
        open("app.log", Format.LOGFMT);
        query("SELECT * FROM app");
        assertThat(warnings()).contains("line 2 of");
        now = now.plus(Duration.ofHours(2));
        assertThat(warnings()).isEmpty();
    }

    @Test
    void otherTypesApplyToTheRowsThatAreKept() throws IOException {
        Path log = write("app.log", "version=1.10\n");
        open("app.log", Format.LOGFMT);
        assertThat(query("SELECT * FROM app")).containsExactly("1.1");
        write("app.log", "");
        open(
                Map.of(
                        "app",
                        new FileTable(log.toString(), Format.LOGFMT, null, null, null, Map.of("version", "VARCHAR"))),
                "");
        assertThat(query("SELECT * FROM app")).containsExactly("1.10");
    }

    @Test
    void storedRowsLeaveMemory() throws IOException {
        write(
                "app.log",
                IntStream.range(0, 300_000)
                        .mapToObj(n -> new UUID(n * 31L, ~n) + "\n")
                        .collect(Collectors.joining()));
        open("app.log", Format.LINES);
        query("SELECT count(*) FROM app");
        assertThat(query("SELECT sum(memory_usage_bytes) < 2e6 FROM duckdb_memory()"))
                .containsExactly("true");
        append("app.log", "one more\n");
        assertThat(query("SELECT count(*) FROM app")).containsExactly("300001");
    }

    @Test
    void aDamagedStoreIsSetAside() throws IOException {
        write("app.log", "a\n");
        write("state/files/logs/rows.duckdb", "not a database ".repeat(1_000));
        open("app.log", Format.LINES);
        assertThat(query("SELECT * FROM app")).containsExactly("a");
    }

    @Test
    void theChangeTokenMovesWithTheFiles() throws IOException {
        write("app.log", "a\n");
        open("app.log", Format.LINES);
        FileSource logs = files.of("logs").orElseThrow();
        String token = logs.changeToken("app").orElseThrow();
        assertThat(logs.changeToken("app")).contains(token);
        append("app.log", "b\n");
        assertThat(logs.changeToken("app").orElseThrow()).isNotEqualTo(token);
    }

    /** A table without a format, whose file gets a second row while it is followed. */
    private void growCsv(List<Monitor> monitors) throws IOException {
        write("app.csv", "job,status\na,OK\n");
        open("app.csv", null);
        keepFor(monitors);
        query("SELECT job FROM app");
        append("app.csv", "b,OK\n");
        assertThat(query("SELECT job FROM app")).containsExactly("a", "b");
    }
}
