package dev.belfry.engine.querying.source.files;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.SourceException.Kind;
import dev.belfry.rules.config.SourceConfig.FileTable;
import dev.belfry.rules.config.SourceConfig.FileTable.Format;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The formats of logs, and the columns that a statement can ask of them. */
class LogFormatsTest extends FileSourceFixture {
    private static final String TIME_LEVEL_MESSAGE = "(?<ts>\\d\\S+ \\S+) (?<level>[A-Z]+) (?<message>.*)";

    @Test
    void anAccessLogHasItsFields() throws IOException {
        write("access.log", """
                192.0.2.7 - - [13/Mar/2024:12:30:05 +0100] "GET /a?q=1 HTTP/1.1" 503 51 "-" "client/1.0 (x; y)"
                2001:db8::1 - jo smith [13/Mar/2024:12:30:59 -0700] "POST /a b HTTP/2.0" 204 - "https://example.com/" "say \\"hi\\" é" "-" 0.12
                192.0.2.8 - - [14/Mar/2024:00:00:00 +0000] "\\x16\\x03" 400 0
                shop.example:443 192.0.2.9 - - [14/Mar/2024:00:00:01 +0000] "GET /" 200 7 "" ""
                """);
        open("access.log", Format.COMBINED);
        assertThat(query("SELECT * FROM app"))
                .containsExactly(
                        "2024-03-13T11:30:05Z|192.0.2.7|null|GET|/a?q=1|503|51|null|client/1.0 (x; y)",
                        "2024-03-13T19:30:59Z|2001:db8::1|jo smith|POST|/a b|204|0|https://example.com/|say \\\"hi\\\" é",
                        "2024-03-14T00:00:00Z|192.0.2.8|null|null|null|400|0|null|null",
                        "2024-03-14T00:00:01Z|192.0.2.9|null|GET|/|200|7|null|null");
        assertThat(query("SELECT count(user), max(time) FROM app WHERE status >= 200"))
                .containsExactly("1|2024-03-14T00:00:01Z");
    }

    @Test
    void syslogIsReadInItsThreeForms() throws IOException {
        writtenAt("2024-03-14T00:00:00Z", write("syslog", """
                <34>Mar  3 22:14:15 web1 su: 'su root' failed
                2024-03-13T12:00:00.123456+01:00 web2 sshd(pam_unix)[19939]: session closed: bye
                <165>1 2024-03-13T22:14:15.003Z web3 evntslog 77 ID47 [a@1 x="q\\"]"][b@1] \uFEFFan event
                <165>1 2024-03-13T22:14:16Z - - - - -
                Mar 13 01:00:00 web4 last message repeated 3 times
                Mar 13 01:00:01 cron[5]: no host
                """));
        open("syslog", Format.SYSLOG);
        assertThat(query("SELECT * FROM app"))
                .containsExactly(
                        "2024-03-03T22:14:15Z|web1|su|null|'su root' failed",
                        "2024-03-13T11:00:00.123456Z|web2|sshd(pam_unix)|19939|session closed: bye",
                        "2024-03-13T22:14:15.003Z|web3|evntslog|77|an event",
                        "2024-03-13T22:14:16Z|null|null|null|null",
                        "2024-03-13T01:00:00Z|web4|null|null|last message repeated 3 times",
                        "2024-03-13T01:00:01Z|null|cron|5|no host");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-12-31T14:00:10Z", "2025-01-01T00:00:10Z", "2025-02-20T00:00:00Z"})
    void aTimeWithoutAYearIsRightAcrossNewYear(String written) throws IOException {
        writtenAt(
                written,
                write("syslog", "Feb 29 10:00:00 h p: leap\nDec 31 23:59:59 h p: old\nJan  1 00:00:01 h p: new\n"));
        open("syslog", Format.SYSLOG);
        assertThat(query("SELECT time FROM app"))
                .containsExactly("2024-02-29T10:00:00", "2024-12-31T23:59:59", "2025-01-01T00:00:01");
    }

    @ParameterizedTest
    @CsvSource({"Europe/Paris, 2024-03-13T11:00:00Z", "-05:30, 2024-03-13T17:30:00Z", "UTC, 2024-03-13T12:00:00Z"})
    void timesWithoutAnOffsetAmongOthersAreInTheMonitorsZone(String zone, String instant) throws IOException {
        writtenAt(
                "2024-03-14T00:00:00Z",
                write("syslog", "Mar 13 12:00:00 h p: old\n2024-03-13T12:00:00+03:00 h p: new\n"));
        open("syslog", Format.SYSLOG);
        query("SELECT time FROM app");

        keepFor(monitor("which: {table: app, time: time, zone: '" + zone + "'}, what: {freshness: 1h}"));
        append("syslog", "2024-03-13T12:00:00 h p: later\n");
        assertThat(query("SELECT time FROM app")).containsExactly(instant, "2024-03-13T09:00:00Z", instant);
    }

    @Test
    void anEmptySyslogHasATime() throws IOException {
        write("syslog", "");
        open("syslog", Format.SYSLOG);

        assertThat(query("SELECT max(epoch(time)) FROM app")).containsExactly("null");
    }

    @Test
    void aNoBreakSpaceIsASpace() throws IOException {
        write("syslog", "2024-03-13T12:00:00Z\u00A0web1\u00A0cron[5]: disk\u202Ffull\n");
        open("syslog", Format.SYSLOG);
        assertThat(query("SELECT host, program, message FROM app")).containsExactly("web1|cron|disk full");

        write("app.log", "2024-03-13\u00A011:30:00\u00A0ERROR lost\n");
        openWithPattern("app.log", TIME_LEVEL_MESSAGE);
        assertThat(query("SELECT * FROM app")).containsExactly("2024-03-13T11:30:00|ERROR|lost");
    }

    @Test
    void logfmtHasItsKeys() throws IOException {
        write("app.log", """
                ts=2024-03-13T12:00:00Z level=error msg="disk \\"a\\" is\\nfull" took=1.5 retry
                panic: something went wrong
                level=info ts=2024-03-13T12:00:01Z took=2 msg= http.path=/a?b=c
                """);
        open("app.log", Format.LOGFMT);
        assertThat(query("SELECT * FROM app"))
                .containsExactly(
                        "2024-03-13T12:00:00Z|error|disk \"a\" is\nfull|1.5|true|null",
                        "2024-03-13T12:00:01Z|info|null|2|null|/a?b=c");
        assertThat(query("SELECT sum(took), max(http.path) FROM app")).containsExactly("3.5|/a?b=c");
        assertThat(warnings()).contains("line 2 of", "not logfmt");
    }

    @Test
    void linesKeepsEveryLineAsItIs() throws IOException {
        Files.write(
                home.resolve("app.log"),
                "2024-03-01\n\n a,\"b\u001f\u001e\t\ncaf\u00e9".getBytes(StandardCharsets.ISO_8859_1));
        open("app.log", Format.LINES);
        assertThat(query("SELECT line FROM app"))
                .containsExactly("2024-03-01", "", " a,\"b\u001f\u001e\t", "caf\uFFFD");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ERROR worker 7 lost its lease\nINFO worker 8 started\n",
                "starting\nworker 8 is up\n",
                "lost a lease, retrying\nstarted again, fine\nfinished it, fine\n",
                "2024-03-13 11:30:00,123 ERROR lost\n2024-03-13 11:30:01,456 INFO found\n",
                "Mar 13 01:00:00 web4 cron[5]: done\n"
            })
    void aTextLogIsNotTakenForCsv(String text) throws IOException {
        write("app.log", text);
        open("app.log", null);
        assertFails(() -> query("SELECT count(*) FROM app"), Kind.STATEMENT, "`format`");
    }

    @Test
    void theWrongFormatIsAnError() throws IOException {
        write("app.log", "level=info\n".repeat(3));
        open("app.log", Format.COMBINED);
        assertFails(
                () -> query("SELECT count(*) FROM app"), Kind.STATEMENT, "most of its lines", "line 3 of", "combined");
    }

    @Test
    void aLineThatDoesNotMatchContinuesTheRowBeforeItEvenIfItComesLater() throws IOException {
        write(
                "app.log",
                "banner\n2024-03-13 11:30:00,250 INFO up\n2024-03-13 11:31:00,000 \033[1;31mERROR\033[0m lost\n  at 2024-03-13 11:31:00 A b\n");
        openWithPattern("app.log", TIME_LEVEL_MESSAGE);
        assertThat(query("SELECT ts, level FROM app"))
                .containsExactly("2024-03-13T11:30:00.25|INFO", "2024-03-13T11:31:00|ERROR");
        append("app.log", "\nCaused by: disk\n2024-03-13 11:32:00,000 INFO back\n");
        assertThat(query("SELECT message FROM app"))
                .containsExactly("up", "lost\n  at 2024-03-13 11:31:00 A b\n\nCaused by: disk", "back");
        assertThat(warnings()).contains("1 line", "line 1 of");
    }

    @Test
    void aPatternsGroupsGetTheirTypes() throws IOException {
        writtenAt(
                "2024-04-01T00:00:00Z",
                write(
                        "app.log",
                        "[13/Mar/2024:12:30:00 +0100] Mar 13 11:30:00 7\n[13/Mar/2024:12:31:00 +0100] Mar 13 11:31:00 -\n"));
        openWithPattern("app.log", "\\[(?<sent_at>[^]]+)] (?P<seen>\\w+ +\\d+ \\S+) (?<bytes>\\d+|-)");
        assertThat(query("SELECT min(sent_at), max(seen), sum(bytes) FROM app"))
                .containsExactly("2024-03-13T11:30:00Z|2024-03-13T11:31:00|7");
    }

    @Test
    void aPatternThatBacktracksElsewhereEnds() throws IOException {
        write("app.log", "ab\n" + ("a".repeat(5_000) + "\n").repeat(100));
        openWithPattern("app.log", "(?<word>(a+)+(a?|c?){40}b)");
        assertThat(query("SELECT count(*) FROM app")).containsExactly("1");
    }

    @Test
    void oneBadTimeAmongALogsIsNullAndNamed() throws IOException {
        write("app.jsonl", "{\"ts\":\"2024-03-13T12:00:00Z\"}\n".repeat(300));
        open("app.jsonl", null);
        for (int strays = 1; strays <= 2; strays++) {
            append("app.jsonl", "{\"ts\":\"soon\"}\n{\"ts\":\"2024-03-13T13:00:00Z\"}\n");
            assertThat(query("SELECT count(*) - count(ts), max(ts) FROM app"))
                    .containsExactly(strays + "|2024-03-13T13:00:00Z");
        }
        assertThat(warnings()).contains("column ts", "2 values", "\"soon\" in line 303 of");
    }

    @Test
    void newLinesWidenTypesAndAddColumns() throws IOException {
        write("app.jsonl", "{\"n\":1,\"day\":\"2024-03-13\",\"late\":null}\n".repeat(300));
        open("app.jsonl", null);
        assertThat(query("SELECT sum(n) FROM app")).containsExactly("300");
        append("app.jsonl", "{\"n\":0.5,\"day\":\"2024-03-13 10:00:00\",\"late\":2,\"new\":3}\n");
        assertThat(query("SELECT sum(n), max(day), sum(late), sum(new) FROM app"))
                .containsExactly("300.5|2024-03-13T10:00:00|2|3");
    }

    @Test
    void aDottedNameFindsAFlatKeyOrANestedOne() throws IOException {
        write("app.jsonl", """
                {"log.level":"error","log":{"loggerName":"web","origin.file":{"line":7}},"level":"top"}
                {"log":{"level":"info","loggerName":"api","origin.file":{"line":30}}}
                """);
        open("app.jsonl", null);
        assertThat(query("SELECT log.level, \"log\".\"loggername\", a.log.loggerName, a.level FROM app a"))
                .containsExactly("error|web|web|top", "info|api|api|null");
        assertThat(query("SELECT level FROM (SELECT log.level FROM app WHERE log.origin.file.line > 10)"))
                .containsExactly("info");
        assertThat(
                        query(
                                "SELECT log ->> 'loggerName', 'log.level', log.level.upper() FROM app WHERE log.loggerName = 'web'"))
                .containsExactly("web|log.level|ERROR");
    }

    @ParameterizedTest
    @ValueSource(strings = {"levle", "log.levle", "trace.id"})
    void aFieldThatNoRowHasIsAnErrorUntilTypesNamesIt(String field) throws IOException {
        Path file = write("app.jsonl", "{\"log\":{\"level\":\"info\"}}\n");
        open("app.jsonl", null);
        assertFails(() -> query("SELECT " + field + " FROM app"), Kind.STATEMENT, "`types`");
        open(Map.of("app", new FileTable(file.toString(), null, null, null, null, Map.of(field, "INTEGER"))), "");
        assertThat(query("SELECT " + field + " FROM app")).containsExactly("null");
        append("app.jsonl", "{\"levle\":4,\"log\":{\"levle\":4},\"trace\":{\"id\":\"4\"}}\n");
        assertThat(query("SELECT sum(" + field + "), count(log) FROM app")).containsExactly("4|2");
    }

    @Test
    void foldersAreColumnsAndSoIsTheFileWhereItIsNamed() throws IOException {
        Path api = write("logs/service=api%2Fv1/day=2024-03-01/a.jsonl", "{\"n\":1}\n{\"n\":2,\"service\":\"own\"}\n");
        write("logs/service=web/day=2024-03-02/a.csv", "n\n3\n");
        open(Map.of("ops.app", FileTable.of(home + "/logs/**/a.*")), "");
        assertThat(query("SELECT n, service, day + 1 FROM ops.app"))
                .containsExactly("1|api/v1|2024-03-02", "2|own|2024-03-02", "3|web|2024-03-03");
        assertThat(query("SELECT _file FROM ops.app WHERE app.n = 1")).containsExactly(api.toString());
        assertThat(query("SELECT count(DISTINCT a._file) FROM \"ops\".\"app\" a"))
                .containsExactly("2");
        assertThat(source.query("SELECT * FROM ops.app", 3, row -> {})).hasSize(3);
    }

    @Test
    void decimalsMultiply() throws IOException {
        write("app.csv", "price,qty,discount,fx,fine\n49.99,3.5,0.1,1.08,0.123456789\n");
        open("app.csv", null);
        assertThat(query("SELECT sum(price * qty * (1 - discount) * fx), count(*) FROM app"))
                .containsExactly("170.06598|1");
        assertThat(query("SELECT round(fine * fine * fine * fine * fine * 1e6, 3) FROM app"))
                .containsExactly("28.68");
    }

    private static void writtenAt(String time, Path file) throws IOException {
        Files.setLastModifiedTime(file, FileTime.from(Instant.parse(time)));
    }
}
